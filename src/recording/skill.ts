/** A CLI's instructions, read as a skill file. */

export interface Skill {
  /** It is safe as the name of a folder. */
  name: string;
  /** Its name and description, which a host shows before the skill is loaded. */
  listing: string;
  /** All that follows its front matter. */
  body: string;
}

const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n([^]*?)\r?\n---[ \t]*(?:\r?\n|$)/;
/** A top-level `name` or `description`, with the indented lines that continue it. */
const LISTED_FIELD = /^(?:name|description):.*(?:(?:\r?\n)+[ \t].*)*/gm;

export function frontMatterOf(file: string): { frontMatter: string; fields: string } {
  const [frontMatter = '', fields = ''] = FRONT_MATTER.exec(file) ?? [];
  return { frontMatter, fields };
}

export function skillOf(file: string, driver: string): Skill {
  const { frontMatter, fields } = frontMatterOf(file);
  const name = /^name: *["']?([\w-]+)/m.exec(fields)?.[1] ?? driver.replace(/[^\w-]/g, '-');
  return {
    name,
    listing: fields.match(LISTED_FIELD)?.join('\n') ?? `name: ${name}`,
    body: file.slice(frontMatter.length),
  };
}
