import { didYouMean } from '../../base/nearest.js';

/** WAI-ARIA's roles, and `iframe`, which snapshots show as one. */
const ROLES = new Set(
  `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid
  gridcell group heading iframe image img insertion link list listbox listitem log main mark marquee math menu menubar
  menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio
  radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong
  subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid
  treeitem`.split(/\s+/),
);

/** What is wrong with a role, if anything. */
export function checkRole(role: string): string | undefined {
  return ROLES.has(role) ? undefined : `"${role}" is not an ARIA role.${didYouMean(role, ROLES)}`;
}
