/**
 * xterm.js adds style elements and sets style attributes, and has no option for a nonce. These two changes let it work
 * under a policy that allows no inline style. They apply only to elements that a script of the page creates.
 */
export function allowTerminalStyles(): void {
  const nonce = document.querySelector<HTMLElement>('link[nonce]')?.nonce;
  const create = document.createElement.bind(document);
  document.createElement = (name: string) => (name === 'style' ? Object.assign(create(name), { nonce }) : create(name));
  HTMLSpanElement.prototype.setAttribute = function (name, value) {
    if (name === 'style') this.style.cssText = value;
    else HTMLElement.prototype.setAttribute.call(this, name, value);
  };
}
