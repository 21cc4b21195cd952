/** The built page's files, by name. */
declare const files: Readonly<Record<string, string>>;
export default files;
