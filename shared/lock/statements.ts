/** Comments, texts and quoted names, in which any word may stand. */
const QUOTED =
  /--.*|\/\*[\s\S]*?\*\/|\bE'(?:[^'\\]+|\\[\s\S]|'')*'?|'[^']*'|"[^"]*"|(?<![\w$])(\$(?:[a-z_]\w*)?\$)[\s\S]*?\1/gi;

const ENDING = /(?:^|;)\s*(COMMIT|END|ABORT|PREPARE\s+TRANSACTION|ROLLBACK(?!\s+(?:WORK\s+|TRANSACTION\s+)?TO\b))\b/i;

/** A function's body in standard SQL, whose END is its own. */
const BODY = /\bBEGIN\s+ATOMIC\b[\s\S]*?;\s*END\b/gi;

/** The first command in the SQL that would end its transaction, if any. */
export const endingIn = (sql: string): string | undefined =>
  ENDING.exec(sql.replace(QUOTED, ' ').replace(BODY, ' '))?.[1];
