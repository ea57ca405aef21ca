export type Language = 'en' | 'zh';

/** One area's texts. The English ones give the type, so a missing translation does not compile. */
export const translated = <Texts>(en: Texts, zh: NoInfer<Texts>): Record<Language, Texts> => ({ en, zh });

/** Both languages group digits alike. */
export const n = (count: number): string => count.toLocaleString('en');
