const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|vite\.config\.\w+)$/;

export const isSettingsFile = (path: string): boolean => MANIFEST.test(path) && !/(^|\/)node_modules\//.test(path);
