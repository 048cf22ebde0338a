export const idOfSessionFolder = (folder: string) =>
  folder.replace(/~([0-9A-F]{4})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
