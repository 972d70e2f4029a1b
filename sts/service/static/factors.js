// Names for what the models report. One that is not here is shown as the model wrote it.

import { addTexts } from "../../static/js/language.js";

const FACTORS = {
  "shared stems": "radicais em comum",
  "forms of one lemma": "formas do mesmo lema",
  "related words": "palavras relacionadas",
  "words two steps apart": "palavras a dois passos",
};

addTexts(Object.fromEntries(Object.entries(FACTORS).map(([en, pt]) => [`factor.${en}`, [pt, en]])));
