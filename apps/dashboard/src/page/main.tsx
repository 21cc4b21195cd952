import { render } from "preact";

render(<h1>Dogged</h1>, document.body);
