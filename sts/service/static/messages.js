// What the server says of sentences and files, with remedies that need no command line.

import { addMessages } from "../../static/js/messages.js";

const notATable = (pattern, portuguese, english) => [
  pattern, `${portuguese}. Guarde a tabela como xlsx ou CSV.`, `${english}. Save the table as xlsx or CSV.`,
];

addMessages([
  [/^the first text is empty; skipped/, "A primeira frase está vazia, por isso a linha foi ignorada."],
  [/^the second text is empty; skipped/, "A segunda frase está vazia, por isso a linha foi ignorada."],
  [/^(?:pairs\[0\]: )?the first text is empty/, "A primeira frase está vazia.", "The first sentence is empty."],
  [/^(?:pairs\[0\]: )?the second text is empty/, "A segunda frase está vazia.", "The second sentence is empty."],
  [/^the query is empty/, "A pergunta está vazia."],
  [/^(?:a claim|the source|the text) is empty/, "O texto está vazio."],
  [/unknown model (.*); use one of: (.*)/s, "Não existe o modelo $1. Os modelos são: $2."],
  [/^unknown index (.*); use one of: (.*)/s, "Não existe o índice $1. Os índices são: $2."],

  [/^upload\S* is empty/, "O ficheiro está vazio.", "The file is empty."],
  [/^upload\S*: (\d+),?(\d*) rows skipped/, "Ao todo, foram ignoradas $1$2 linhas.", "In all, $1$2 rows were skipped."],
  [/^upload\S*: the column (.*) has no text/s, "A coluna $1 não tem texto.", "The column $1 has no text."],
  [/^skipped as a title/, "Foi ignorada, por parecer um título."],
  [/^a cell is outside the table/, "Há uma célula fora da tabela, que foi ignorada."],
  [/^upload\S* is not UTF-8; read as (.*)/, "O ficheiro não está em UTF-8, e foi lido como $1.", "The file is not UTF-8, and was read as $1."],

  [/^a text column is missing: cannot find TEXT/, "O ficheiro não tem uma coluna com texto.", "The file has no column of text."],
  [
    /^a text column is missing/,
    "Falta uma coluna. São precisas duas, uma para cada frase do par.",
    "A column is missing. Two are needed, one for each sentence of a pair.",
  ],
  [/^a quote is not closed/, 'Há aspas por fechar. Dentro de uma célula entre aspas, escreva " como "".'],
  [
    /^more cells than the table's (\d+)/,
    "Há mais células do que as $1 colunas. Ponha entre aspas o texto que contém o separador.",
    "There are more cells than the $1 columns. Put quotes around text that holds the separator.",
  ],
  [/^expected text, not nested data/, "Há uma lista ou um objeto no lugar de uma frase."],
  [/^bad (JSON|XML)/, "O $1 tem um erro."],

  notATable(/^upload\S* is a web page/, "O ficheiro é uma página web", "The file is a web page"),
  notATable(/^upload\S* is a document/, "O ficheiro é um documento ou um zip", "The file is a document or a zip"),
  notATable(/^upload\S* is (?:a )?PDF/, "O ficheiro é um PDF", "The file is a PDF"),
  notATable(/^upload\S* is an (?:old|OpenDocument)/, "O ficheiro está protegido, ou num formato que não é aceite", "The file is protected, or in a format that cannot be read"),
  notATable(/^upload\S* is not text|save its table as/, "O ficheiro não é uma tabela", "The file is not a table"),
  [/^upload\S* (?:is damaged|ends before)/, "O ficheiro está danificado ou incompleto.", "The file is damaged or incomplete."],
  [
    /save the whole file as UTF-8/,
    "Há acentos que não se conseguem ler. Guarde o ficheiro em UTF-8.",
    "Some accents cannot be read. Save the file as UTF-8.",
  ],

  [/^a text has over (\d+),(\d+) characters/, "Há um texto com mais de $1 $2 caracteres."],
  [/^the file has over (\d+),(\d+) rows/, "O ficheiro tem mais de $1 $2 linhas. Divida-o em partes.", "The file has over $1,$2 rows. Split it into parts."],
  [/^the scored file would be over|unpacks to over/, "O ficheiro é demasiado grande. Divida-o em partes.", "The file is too large. Split it into parts."],
]);
