/** An application as Solr holds it. One that was deleted has only these two fields, so that no late write revives it. */
export interface SearchDocument {
  id: string;
  version: number;
  [field: string]: string | number;
}
