// Stands in for @deepseek-ai/dsh-brand in the type check: at run time a branded id is any string.
export type Branded<Name> = Name extends string ? string : never
