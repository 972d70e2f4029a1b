// Words for the links and factors that models report. Any other is shown as the model wrote it.

import { addTexts, hasText, t } from "../../static/js/language.js";
import { phrase } from "../../static/js/relations.js";

addTexts({
  "link.same": ["igual a", "same as"],
  "link.stem": ["mesmo radical", "same stem"],
  "link.lemma": ["mesmo lema", "same lemma"],
  "link.spelling": ["grafia parecida", "similar spelling"],
  "link.vector": ["uso parecido", "similar use"],
  "link.two-steps": ["a dois passos", "two steps"],
  "link.via": ["via {word}", "via {word}"],
  "factor.shared stems": ["Radicais em comum", "Shared stems"],
  "factor.forms of one lemma": ["Formas do mesmo lema", "Forms of one lemma"],
  "factor.related words": ["Palavras relacionadas", "Related words"],
  "factor.words two steps apart": ["Palavras a dois passos", "Words two steps apart"],
  "factor.negation": ["Negação", "Negation"],
  "factor.numbers": ["Números", "Numbers"],
  "factor.unmatched words": ["Palavras sem par", "Unmatched words"],
  "factor.word order": ["Ordem das palavras", "Word order"],
  "factor.network": ["Relações da rede", "The network's relations"],
  "factor.passage of a": ["Trecho de A", "A passage of A"],
  "factor.passage of b": ["Trecho de B", "A passage of B"],
  "factor.replaced": ["Palavra trocada", "A different word"],
  "detail.network": ["face a não ter nenhuma", "against having none"],
  "detail.stems": ["{some} de {all} radicais distintos", "{some} of {all} distinct stems"],
});

export function linkName({ relation, via }) {
  if (via) return t("link.via", { word: via });
  return hasText(`link.${relation}`) ? t(`link.${relation}`) : phrase(relation);
}

/** Return a factor's name and detail in the reader's language. */
export function factorWords({ name, detail }) {
  if (hasText(`link.${name}`) || hasText(`relation.${name}`)) {
    return [t("factor.replaced"), detail.replace(" / ", () => ` — ${linkName({ relation: name })} — `)];
  }
  const title = hasText(`factor.${name}`) ? t(`factor.${name}`) : name;
  const [, some, all] = detail.match(/^(\d+) of (\d+) distinct stems$/) ?? [];
  if (all) return [title, t("detail.stems", { some, all })];
  return [title, name === "network" ? t("detail.network") : detail];
}
