// The reason that a repository with `require_reason` asks for. It is given once, and kept until the page is closed.

import { fieldForm, note } from './dom.mjs';

let reason = '';

export const givenReason = () => reason;

export function reasonForm() {
  const form = fieldForm({ label: 'Reason', action: 'Show source' }, (typed) => {
    reason = typed;
    dispatchEvent(new Event('refresh'));
  });
  return [note('This repository asks for a reason before it shows source.'), form];
}
