// The libraries that the page loads as plain scripts.
declare const Bokeh: any
declare const Idiomorph: {morph(shown: Element, wanted: string, options: object): void}
