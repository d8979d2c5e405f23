// Prose as items, and back: `Notation(tokenize=True)` of wordorder/text, which tests hold it to.
// An item is a list of tokens, such as ["did", "n't"].

const whole = (pattern, flags = "") => new RegExp(`^(?:${pattern.source})$`, `u${flags}`);
export const NO_SPACE_BEFORE = whole(
  /[.,;:!?%)\]}”’…]+|''|[nN]['’][tT]|['’]([sSdDmM]|[rRvV][eE]|[lL][lL])?/u,
);
export const NO_SPACE_AFTER = whole(/[(\[{“‘„‚¿¡#£€]|``?|[A-Z]{0,2}\$/u);
const OPENING = /^(``|["'`(\[{“‘„‚«»¿¡£€]|[A-Z]{0,2}\$(?=\d))/u;
const CLOSING = /(''|\.{3}|["'.,;:!?%)\]}”’“‘«»…])$/u;
const ELISION = /^['‘’](\d\ds?|em|tis|twas|til|cause|bout|n)(?![\p{L}\p{N}_])/iu;
const CLITIC = /(?<=[\p{L}\p{N}_])(n['’]t|['’](s|re|ve|ll|d|m)?)$/iu;
const ABBREVIATION = whole(
  /[A-HJ-Z]\.|(\p{L}{1,2}\.){2,}|(Mrs?|Ms|Dr|Prof|St|Jr|Sr|Sen|Rep|Gov|Inc|Corp|Co|Ltd|etc|vs|Jan|Feb|Aug|Sept|Oct|Nov|Dec)\./u,
);
const SPELLINGS = new Map([["``", '"'], ["''", '"'], ["`", "'"]]);
const CLOSERS = new Map([["„", "“"], ["‚", "‘"]]);

export function parse(line) {
  const words = line.normalize("NFC").split(/\s+/).filter(Boolean);
  const alternate = words.filter((word) => word === "'").length % 2 === 0;
  const quotes = { alternate, '"': false, "'": false, single: false };
  return words.flatMap((word) => parts(word, quotes));
}

function parts(word, quotes) {
  if (word === '"' || word === "'") {
    const opens = (quotes[word] = !quotes[word]);
    return [[word === '"' ? (opens ? "``" : "''") : opens && quotes.alternate ? "`" : "'"]];
  }
  if (NO_SPACE_BEFORE.test(word) || NO_SPACE_AFTER.test(word)) return [[word]];
  const before = [], after = [];
  for (let mark; !ELISION.test(word) && (mark = word.match(OPENING)?.[0]); ) {
    before.push([mark === '"' ? "``" : mark === "'" ? "`" : mark]);
    quotes.single ||= "'‘`".includes(mark);
    word = word.slice(mark.length);
  }
  for (let mark; !ABBREVIATION.test(word) && (mark = word.match(CLOSING)?.[0]); ) {
    const rest = word.slice(0, -mark.length);
    if ("'’".includes(mark)) {
      if (!quotes.single && /\p{L}$/u.test(rest)) break;
      quotes.single = false;
    }
    after.unshift([mark === '"' ? "''" : mark]);
    word = rest;
  }
  const clitic = word.match(CLITIC);
  const inside = clitic ? [word.slice(0, clitic.index), clitic[0]] : [word];
  return [...before, ...(word ? [inside] : []), ...after];
}

export function asProse(items) {
  const tokens = items.flat(), closers = tokens.map((token) => CLOSERS.get(token));
  let text = "", joined = true, quoting = false;
  for (const token of tokens) {
    const eitherWay = ['"', "«", "»"].includes(token);
    let opens = eitherWay ? (quoting = !quoting) : NO_SPACE_AFTER.test(token);
    if (closers.includes(token) || (eitherWay && !quoting)) [joined, opens] = [true, false];
    text += (joined || NO_SPACE_BEFORE.test(token) ? "" : " ") + (SPELLINGS.get(token) ?? token);
    joined = opens;
  }
  return text;
}
