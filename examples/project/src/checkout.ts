import { type Item, total } from "./cart.js";

const FREE_SHIPPING_FROM = 5000;
const SHIPPING = 495;

export function amountDue(items: Item[]): number {
  const goods = total(items);
  return goods < FREE_SHIPPING_FROM ? goods + SHIPPING : goods;
}
