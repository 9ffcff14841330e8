import { type Item, total } from "./cart.js";

export function receipt(items: Item[]): string {
  const lines = items.map((item) => `${item.quantity} × ${item.name}`);
  return [...lines, `€${(total(items) / 100).toFixed(2)}`].join("\n");
}
