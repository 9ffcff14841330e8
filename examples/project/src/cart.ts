export interface Item {
  name: string;
  cents: number;
  quantity: number;
}

/** What the items cost together, in cents. */
export function total(items: Item[]): number {
  return items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}
