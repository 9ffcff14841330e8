// A text search for "total" finds this file too. The language server knows that it is another one.
export interface Stock {
  reserved: number;
  total: number;
}

export const available = (stock: Stock): number => stock.total - stock.reserved;
