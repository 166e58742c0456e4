export interface Product {
  id: number;
  name: string;
  category: string;
  blurb: string;
  price: string;
  stock: number;
}

const RANGE: Record<string, [name: string, blurb: string, dollars: number][]> = {
  Kitchen: [
    ['Cast iron skillet', 'Pre-seasoned, 26 cm, with two pouring lips.', 39],
    ['Enamel stockpot', 'Holds six litres and works on induction.', 64],
    ['Bread knife', 'A serrated steel blade on a beech handle.', 28],
    ['Walnut chopping board', 'End grain, oiled by hand, with a juice groove.', 52],
    ['Pour-over kettle', 'A gooseneck spout for a slow, even pour.', 45],
    ['Pepper mill', 'Ceramic burrs with six grind settings.', 22],
    ['Mixing bowl set', 'Three nesting bowls in brushed steel.', 31],
    ['Linen apron', 'Stonewashed, with two deep front pockets.', 34],
    ['Stoneware mug', 'Speckled glaze, safe in the dishwasher.', 14],
  ],
  Garden: [
    ['Bypass secateurs', 'Cuts stems up to 20 mm; the blade is replaceable.', 27],
    ['Galvanised watering can', 'Nine litres, with a removable brass rose.', 36],
    ['Hand trowel', 'Forged in one piece, with depth marks.', 16],
    ['Terracotta planter', 'Frost-proof, 30 cm, with a matching saucer.', 24],
    ['Kneeling pad', 'Thick foam in a waxed cotton cover.', 18],
    ['Seed tray kit', 'Forty cells, a clear lid and wooden labels.', 12],
    ['Bird feeder', 'Four perches and a base that unscrews.', 21],
    ['Jute twine', 'A 200 m ball in a tin with a cutter.', 7],
    ['Folding pruning saw', 'Locks open and closed; cuts on the pull.', 25],
  ],
  Office: [
    ['Brass desk lamp', 'A jointed arm and a warm, dimmable bulb.', 89],
    ['Dot grid notebook', 'A5, 192 numbered pages, lies flat.', 15],
    ['Fountain pen', 'A medium steel nib, with a converter.', 42],
    ['Oak monitor stand', 'Raises a screen by 10 cm, with room below.', 58],
    ['Felt desk mat', 'Merino wool on a cork backing.', 33],
    ['Letter tray', 'Powder-coated steel; stacks up to four high.', 19],
    ['Wall calendar', 'Twelve undated sheets on recycled card.', 11],
    ['Mechanical pencil', 'A knurled grip and 0.5 mm leads.', 13],
    ['Cable tidy box', 'Hides a six-way power strip under a bamboo lid.', 23],
  ],
  Outdoors: [
    ['Canvas rucksack', 'Twenty-two litres, with a padded laptop sleeve.', 95],
    ['Vacuum flask', 'Keeps 750 ml hot for twelve hours.', 29],
    ['Wool picnic blanket', 'A waterproof underside and a carrying strap.', 68],
    ['Storm lantern', 'Rechargeable, with 80 hours on its low setting.', 44],
    ['Camp stool', 'An ash frame that folds to 8 cm.', 38],
    ['Pocket compass', 'Liquid-damped, with a sighting mirror.', 26],
    ['Dry bag', 'Ten litres, with taped seams and a roll top.', 17],
    ['Trekking poles', 'A pair in aluminium, with cork grips.', 72],
    ['First aid pouch', 'Fifty items for day walks, in a zipped case.', 20],
  ],
};

export const CATEGORIES = Object.keys(RANGE);

export const PRODUCTS: Product[] = Object.entries(RANGE)
  .flatMap(([category, items]) =>
    items.map(([name, blurb, dollars]) => ({ name, category, blurb, price: `$${dollars}.00` })),
  )
  .map((product, index) => ({ id: index + 1, ...product, stock: 3 + ((index * 7) % 23) }));
