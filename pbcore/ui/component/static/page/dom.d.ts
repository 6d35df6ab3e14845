// The types of dom.js, for the scripts that import it.

type Child = Node | string;
type Elements = HTMLElementTagNameMap & Pick<SVGElementTagNameMap, "svg" | "path">;
type Attributes = Record<string, string | number | boolean | ((event: never) => unknown)>;

export function el<Tag extends keyof Elements>(
  tag: Tag | `${Tag}.${string}`,
  attributes?: Attributes,
  ...children: Child[]
): Elements[Tag];
export function button(label: string, onclick: () => unknown, attributes?: Attributes): HTMLButtonElement;
export function fold(title: string, ...children: Child[]): HTMLDetailsElement;
export function setText(node: Node, text?: string): void;
export function arrange(parent: Element, nodes: Element[]): void;
export function kept<P extends unknown[], Item>(build: (...parts: P) => Item): (key: string, ...parts: P) => Item;
export function save(name: string, blob: Blob): void;
export function remembered(key: string, value?: string): string | null;
