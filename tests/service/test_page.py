"""The web page in Chromium and Firefox, against the real command."""

import csv
import gzip
import importlib.util
import io
import json
import re
import shutil
import zipfile
from functools import cache
from itertools import count
from pathlib import Path
from random import Random
from urllib.parse import urlencode

import httpx
import openpyxl
import pytest

import lkb
import sts
from lkb.relations import BY_NAME
from lkb.sources.catalogue import catalogue
from tests.support import require

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 60_000
DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 340, "height": 640}
VISITS = count()
KEEP_THE_DOWNLOAD = """self.offered = new Promise((keep) => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => (keep(blob), create(blob));
})"""
MOVE = "(to) => { view.ariaBusy = true; location.hash = to }"
MARKUP = "<img src=x onerror=alert(1)>"
PAIR = {"a": "O cão viu o carro.", "b": "🙂 O animal viu o automóvel."}
PAIRS_FILE = (
    "frase1;frase2;nota\n"
    f"O cão viu o carro.;O cão viu a viatura. {MARKUP};{MARKUP}\nUm gato.;;=1+1\n"
)


@pytest.fixture(scope="module")
def playwright():
    require(importlib.util.find_spec("playwright"), "playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, playwright):
    """The system's own browsers. Firefox is driven by WebDriver BiDi."""
    name = request.param
    program = next(filter(None, map(shutil.which, (name, f"{name}-browser", f"{name}-esr"))), None)
    require(program, name)
    options = {"args": QUIET} if name == "chromium" else {"channel": "moz-firefox"}
    launched = getattr(playwright, name).launch(executable_path=program, **options)
    yield launched
    launched.close()


@pytest.fixture(scope="module")
def expect(playwright):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    return expect


@pytest.fixture(scope="module")
def server(playwright, run_server, tiny_db, faq_index, tmp_path_factory):
    database = Path(shutil.copy(tiny_db, tmp_path_factory.mktemp("page")))
    rows = [
        f"{MARKUP},gato",
        "ir,partir",
        "ser,existir",
        *(f"muitos,vários {n}" for n in range(40)),
    ]
    (glossary := database.with_name("glossary.csv")).write_text("\n".join(["a,b", *rows]), "utf-8")
    lkb.open(database).import_glossary(glossary)
    with run_server(database, "--model", "cosine+", "--index", faq_index) as running:
        yield running


@pytest.fixture(scope="module")
def faults():
    """Script errors, dialogs, and requests to another host."""
    return []


@pytest.fixture(scope="module")
def tab(browser, server, faults):
    """Tests with the same device share a tab, as opening one takes longer than most of them."""

    @cache
    def tab(**device):
        page = browser.new_context(**device).new_page()
        page.set_default_timeout(PATIENCE)
        page.add_init_script(KEEP_THE_DOWNLOAD)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda r: server.url[:-1] in r.url or faults.append(r.url))
        page.on(
            "console",
            lambda m: m.type == "error" and "load resource" not in m.text and faults.append(m.text),
        )
        return page

    return tab


@pytest.fixture
def visit(tab, server, faults):
    """Load the page afresh at a view. The test fails on any fault."""
    pages = []

    def visit(view="", options=(), viewport=DESKTOP, locale="en", **device):
        pages.append(page := tab(locale=locale, **device))
        page.set_viewport_size(viewport)
        address = view if view == "docs" else f"?{next(VISITS)}#/{view}?{urlencode(options)}"
        page.goto(server.url + address)
        return page

    faults.clear()
    yield visit
    for page in pages:
        page.evaluate("localStorage.clear()")
    assert faults == []


def test_a_word_is_found_and_followed_by_keyboard(visit, expect):
    page = visit()
    expect(page.get_by_role("combobox")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("automo")
    expect(page.get_by_role("option").first).to_have_text("automóvel")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("automóvel")
    page.locator(".node", has_text="carro").press("Enter")
    expect(page.locator("h1")).to_have_text("carro")
    expect(page.locator("h1")).to_be_focused()
    page.go_back()
    expect(page.locator("h1")).to_have_text("automóvel")


def test_relations_follow_the_switches_and_the_link_can_be_shared(visit, expect, tiny_kb):
    page = visit("word", {"word": "carros"})
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => self.copied = text }")
    synonyms = page.locator("[data-relation=synonym] .word")
    expect(synonyms).to_have_text(tiny_kb.synonyms("carro")[:6])
    best = tiny_kb.related("carro", "synonym")[0]
    expect(page.locator(".relations li").first).to_contain_text("PAPEL")
    page.get_by_role("button", name=f"{best.votes} votes: see how").first.click()
    expect(page.locator(".tally").first).to_contain_text("of the ten resources")
    assert sum(map(int, page.locator(".tally:visible b").all_inner_texts())) == best.votes
    page.get_by_role("link", name="Redun3").click()
    assert tiny_kb.synonyms("carro", graph="redun3") != tiny_kb.synonyms("carro")[:6]
    expect(synonyms).to_have_text(tiny_kb.synonyms("carro", graph="redun3"))
    page.get_by_role("button", name="Copy a link").click()
    expect(page.get_by_role("status")).to_have_text("Link copied")
    shared = page.evaluate("copied")
    page.goto("about:blank")
    page.goto(shared)
    expect(synonyms).to_have_text(tiny_kb.synonyms("carro", graph="redun3"))


def test_synonyms_stand_under_their_senses_and_a_sense_filters(visit, expect, tiny_kb):
    page = visit("word", {"word": "camisola"}, viewport=PHONE)
    for place, sense in enumerate(tiny_kb.senses("camisola")):
        shown = page.locator(".sense").nth(place)
        words = tiny_kb.synonyms("camisola", sense=sense.number)
        expect(shown.locator(".definition")).to_have_text(sense.definition)
        expect(shown.locator(".example")).to_have_text(sense.example)
        expect(shown.locator(".tag").first).to_have_text(["Portugal", "Brazil"][place])
        expect(shown.locator(".synonyms .word")).to_have_text(words[:8])
    expect(page.locator(".synonyms .word").first).to_be_in_viewport()
    page.get_by_role("link", name="Keep to sense 2").click()
    assert words != tiny_kb.synonyms("camisola")
    expect(page.locator("[data-relation=synonym] .word")).to_have_text(words[:6])
    page.reload()
    expect(page.locator(".sense.answer")).to_be_in_viewport()


def test_the_words_of_one_form_are_apart_each_with_its_forms(visit, expect):
    page = visit("word", {"word": "fomos"}, locale="pt-PT")
    for lemma, synonym, present in [("ser", "existir", "sou"), ("ir", "partir", "vou")]:
        page.locator(".title").get_by_role("link", name=lemma, exact=True).click()
        expect(page.locator("h1")).to_have_text(lemma)
        expect(
            page.locator(".relations .word", has_text=re.compile("existir|partir"))
        ).to_have_text([synonym])
        page.locator(".forms summary").click()
        expect(page.get_by_role("row", name=f"eu {present}", exact=True)).to_be_visible()
        expect(page.locator(".forms mark")).to_have_text("fomos")


@pytest.mark.parametrize(("variety", "spelt"), [("pt-PT", "económico"), ("pt-BR", "econômico")])
def test_completions_are_spelt_as_in_the_variety(visit, expect, variety, spelt):
    page = visit("word", {"variety": variety})
    page.get_by_role("combobox").fill("económ")
    expect(page.get_by_role("option")).to_have_text([spelt])


def test_typed_text_and_the_place_in_a_list_are_kept(visit, expect):
    page = visit("word", {"word": "muitos"}, viewport={"width": 900, "height": 500})
    box, last = page.get_by_role("combobox"), page.locator(".relations .word").nth(30)
    box.fill("a meio")
    for link in ("Redun2", "Português", "Frases", "Palavras"):
        page.get_by_role("link", name=link, exact=True).click()
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")
        if link == "Frases":
            page.get_by_label("Frase A").fill("por acabar")
    expect(page.locator("h1")).to_have_text("muitos")
    expect(box).to_have_value("a meio")
    page.locator(".relations .more").click()
    word = last.inner_text()
    last.click()
    expect(page.locator("h1")).to_have_text(word)
    expect(box).to_have_value(word)
    page.go_back()
    expect(last).to_be_in_viewport()
    page.get_by_role("link", name="Frases").click()
    expect(page.get_by_label("Frase A")).to_have_value("por acabar")


def test_a_request_that_hangs_is_said_and_can_be_tried_again(visit, expect):
    page = visit(locale="en-GB")  # A tab of its own, as its clock stays replaced.
    expect(page.get_by_role("combobox")).to_be_visible()
    page.clock.install()
    page.evaluate("""() => {
        self.realFetch = fetch;
        self.fetch = (_, { signal }) =>
            new Promise((_, fail) => signal.onabort = () => fail(signal.reason));
    }""")
    page.get_by_role("link", name="banco").click()
    expect(page.locator("main")).to_have_attribute("aria-busy", "true")
    page.clock.fast_forward(6000)
    expect(page.get_by_role("status")).to_contain_text("slow to answer")
    page.clock.fast_forward(60_000)
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    page.evaluate("() => { self.fetch = realFetch }")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("h1")).to_have_text("banco")


def test_a_script_that_does_not_arrive_is_no_fault_and_can_be_tried_again(visit, expect):
    """Firefox fails the import in the same way when the reader leaves a page that is loading."""
    page = visit(locale="en-IE")  # A tab of its own, as routes turn its cache off.
    expect(page.get_by_role("combobox")).to_be_visible()
    page.route("**/parts/sts/main.js", lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    page.unroute_all()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("combobox")).to_be_visible()


def test_each_source_has_its_licence_and_a_link(visit, expect):
    papel = visit("sources", locale="pt-PT").locator(".credits > li", has_text="Página de PAPEL")
    expect(papel).to_contain_text("Licença: não indicada")
    expect(papel.get_by_role("link")).to_have_attribute("href", catalogue()["papel"].homepage)


def test_a_misspelt_word_offers_the_right_one(visit, expect):
    page = visit("word", {"word": "viatrua"})
    expect(page.locator("[aria-live]")).to_contain_text("“viatrua” is not in the network")
    page.locator(".notice").get_by_role("link", name="viatura").click()
    expect(page.locator("h1")).to_have_text("viatura")


def test_a_path_is_drawn_in_either_language(visit, expect, tiny_kb):
    page = visit("path", {"a": "caniche", "b": "animal"}, locale="pt-PT")
    steps = tiny_kb.path("caniche", "animal")
    expect(page.locator(".stop")).to_have_text(["caniche", *(step.b for step in steps)])
    expect(page.locator(".leg .relation").first).to_have_text("é um tipo de")
    page.get_by_role("link", name="English").click()
    expect(page.locator(".leg .relation").first).to_have_text("is a kind of")
    page.get_by_role("combobox", name="To").fill("iceberg")
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text("No path")


def test_every_relation_has_a_name(visit):
    unnamed = """async (names) => {
        await import("./static/js/relations.js");
        const { hasText } = await import("./static/js/language.js");
        return names.filter((name) => !hasText(`relation.${name}`));
    }"""
    assert visit().evaluate(unnamed, [*BY_NAME, "cousin"]) == ["cousin"]


def test_two_sentences_are_scored_and_aligned(visit, expect, client):
    page = visit("compare")
    page.get_by_label("Sentence A").fill(PAIR["a"])
    page.get_by_label("Sentence B").fill(PAIR["b"])
    page.keyboard.press("Enter")
    [found] = client.get("/api/sts/explain", params=PAIR).json()
    expect(page.locator(".score strong")).to_have_text(f"{found['score']:.1f}")
    expect(page.locator(".directions dt")).to_have_count(2)
    expect(page.locator(".shared")).to_contain_text("“carro” and “automóvel” are synonyms")
    expect(page.locator(".alignment path[d]")).to_have_count(len(found["links"]))
    expect(page.locator(".token.tone-synonym")).to_have_text(["carro", "automóvel"])


def test_a_contradiction_is_plain_and_its_cause_comes_first(visit, expect):
    pair = {"a": "O pedido do carro foi aprovado.", "b": "O pedido do automóvel não foi aprovado."}
    page = visit("compare", pair | {"model": "accurate"})
    expect(page.locator(".headline")).to_have_text("They contradict each other")
    expect(page.locator(".apart li").first).to_contain_text("denies what the other states: “não”")
    expect(page.locator(".apart")).not_to_contain_text("automóvel")


def test_punctuation_is_not_a_word_in_common(visit, expect):
    page = visit("compare", {"a": "Abrem sábado?", "b": "Fecham sábado?", "model": "accurate"})
    expect(page.locator(".shared li").last).to_have_text("Words in both: sábado")


def test_long_texts_have_their_differences_marked(visit, expect):
    opening = "O cão viu o gato no jardim da casa e correu atrás dele durante toda a tarde. " * 5
    page = visit("compare", {"a": opening + "Era verão.", "b": opening + "Era verão em Lisboa."})
    expect(page.locator(".differences mark").last).to_have_text("Lisboa")
    assert page.evaluate("document.documentElement.scrollHeight") < 2000


def test_a_claim_is_checked_and_its_evidence_marked(visit, expect, tiny_kb):
    claim, source = "A loja abre ao domingo.", "🙂 O gato dorme na sala. A loja fecha ao domingo."
    page, expected = visit("check"), sts.check(claim, source, kb=tiny_kb)
    page.get_by_label("Source text").fill(source)
    page.get_by_label("Claim").fill(claim)
    page.keyboard.press("Enter")
    expect(page.locator(".checked")).to_have_attribute("data-verdict", expected.verdict)
    expect(page.locator(".checked mark")).to_have_text(expected.evidence)
    expect(page.locator(".checked .passage")).to_have_text(source)


def test_a_clicked_word_is_swapped_and_back_undoes_it(visit, expect):
    page = visit("text", {"text": "🙂 Vi os carros e lavei os carros."})
    page.get_by_role("button", name="carros").last.click()
    page.locator(".substitutes").get_by_role("button", name="automóveis").click()
    expect(page.get_by_label("Your text")).to_have_value("🙂 Vi os carros e lavei os automóveis.")
    page.go_back()
    expect(page.locator(".passage")).to_have_text("🙂 Vi os carros e lavei os carros.")


def test_a_text_is_converted(visit, expect):
    page = visit("text")
    page.get_by_label("Your text").fill("O carro é económico.")
    page.get_by_role("button", name="Convert for Brazil").click()
    expect(page.locator(".passage mark")).to_have_text(["econômico"])


def choose_file(page, name, content):
    file = {"name": name, "mimeType": "", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def downloaded(page, link):
    if page.context.browser.browser_type.name == "chromium":
        with page.expect_download() as download:
            link.click()
        return download.value.path().read_bytes()
    # Firefox does not report this download to its driver, so the link's content is read instead.
    link.click()
    return bytes(page.evaluate("async () => [...await (await self.offered).bytes()]"))


def test_a_dropped_file_is_scored_and_downloaded(visit, expect):
    page = visit("compare")
    page.locator(".drop").evaluate(
        """(place, text) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "os pares.csv"));
            place.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        PAIRS_FILE,
    )
    content = downloaded(page, page.get_by_role("link", name="Download os pares-scored.csv"))
    scored, skipped = csv.DictReader(io.StringIO(content.decode("utf-8-sig")), delimiter=";")
    assert (scored["nota"], skipped["nota"], skipped["score"]) == (MARKUP, "'=1+1", "")
    assert 1 < float(scored["score"].replace(",", ".")) <= 5
    expect(page.locator(".outcome")).to_contain_text("Row 3")
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()

    choose_file(page, "uma.csv", b"frase\nO gato dorme.\nO carro anda.\n")
    expect(page.get_by_role("alert")).to_contain_text("Two are needed")
    choose_file(page, "vazio.csv", b"")
    expect(page.get_by_role("alert")).to_have_text("The file is empty.")
    expect(page.locator(".outcome a")).to_have_count(0)


def test_the_sheet_and_the_columns_are_asked_for(visit, expect):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet in (book.active, book.create_sheet("Março")):
        sheet.append(["Antes", "Depois", "Revista"])
        for n in range(3):
            sheet.append([f"O gato {n} de {sheet.title} dorme.", f"O carro {n} anda bem.", ""])
            sheet.cell(n + 2, 3, sheet.cell(n + 2, 1).value)
    book.save(content)
    page = visit("compare")
    choose_file(page, "livro.xlsx", content.getvalue())
    expect(page.locator(".outcome .notice")).to_contain_text("More than one sheet")
    expect(page.get_by_role("cell").first).to_be_in_viewport()
    page.get_by_label("Sheet").select_option("Março")
    expect(page.get_by_role("cell", name="O gato 0 de Março").first).to_be_visible()
    page.get_by_label("The first row is").select_option(label="a row of data")
    expect(page.get_by_role("cell", name="Antes")).to_be_visible()
    page.get_by_label("The first row is").select_option(label="a header")
    expect(page.get_by_role("columnheader", name="Antes")).to_be_visible()
    page.get_by_label("Column of sentence A").select_option(label="Antes")
    page.get_by_label("Column of sentence B").select_option(label="Revista")
    page.get_by_role("button", name="Score").click()
    scored = io.BytesIO(downloaded(page, page.get_by_role("link", name="Download")))
    book = openpyxl.load_workbook(scored)
    assert (book["Março"]["D2"].value, book["Sheet"]["D2"].value) == (5, None)


def test_a_long_job_shows_its_progress_and_can_be_cancelled(visit, expect):
    rows = "".join(f"O gato {n} dorme na sala {n}.,O carro {n} anda.\n" for n in range(10_000))
    page = visit("compare", {"model": "accurate"})
    choose_file(page, "muitos.csv", f"a,b\n{rows}".encode())
    expect(page.locator(".working")).to_contain_text("of 10,000 rows")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".outcome .notice")).to_have_text("Cancelled.")


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_search_for_duplicates_shows_its_progress_and_can_be_cancelled(visit, expect):
    words, chance = ["gato", "carro", "cão", "sala", "loja", "dorme", "anda", "viu"], Random(0)
    rows = (" ".join(chance.choices(words, k=60)) for _ in range(10_000))
    page = visit("duplicates")
    choose_file(page, "muitos.csv", "\n".join(["texto", *rows]).encode())
    expect(page.locator(".working")).to_contain_text("of 10,000 rows")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".outcome .notice")).to_have_text("Cancelled.")


def test_duplicates_are_shown_and_removed(visit, expect):
    texts = ["O gato dorme na sala.", "O carro avariou ontem.", "o gato dorme na sala"]
    page = visit("duplicates", viewport=PHONE)
    choose_file(page, "lista.csv", "\n".join(["texto", *texts]).encode())
    expect(page.get_by_role("heading", name="Rows that repeat")).to_be_in_viewport()
    expect(page.locator(".groups p")).to_have_text([texts[0], texts[2]])
    expect(page.get_by_label("Column to compare")).to_have_value("all")
    content = downloaded(page, page.get_by_role("button", name="without the duplicates"))
    assert content.decode().splitlines() == ["texto", *texts[:2]]


def test_an_index_is_searched(visit, expect):
    page = visit()
    page.get_by_role("link", name="Search").click()
    page.get_by_label("Your question").fill("quanto custa criar a empresa")
    page.keyboard.press("Enter")
    expect(page.locator(".hits li").first).to_contain_text("O registo custa 200 euros.")
    page.get_by_label("Your question").fill("Têm bolo de chocolate?")
    page.keyboard.press("Enter")
    expect(page.locator("[aria-live]")).to_have_text("No text answers this question.")
    expect(page.locator(".hits")).to_have_count(0)


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_search_keeps_to_the_threshold_of_the_index(visit, expect, faq_index, tiny_kb):
    index = sts.Index.load(faq_index, kb=tiny_kb)
    usual, index.threshold = index.threshold, 1
    index.save(faq_index)
    try:
        page = visit("search", {"query": "quanto custa criar a empresa"})
        expect(page.locator(".notice")).to_have_text("No text answers this question.")
    finally:
        index.threshold = usual
        index.save(faq_index)


def test_users_text_stays_text(visit, expect):
    page = visit("word", {"word": "gato"})
    page.locator(".relations .word", has_text=MARKUP).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    for view, options, shown in [
        ("word", {"word": MARKUP * 2}, ".notice"),
        ("word", {"word": "gato", "graph": MARKUP}, ".problem"),
        ("path", {"a": MARKUP, "b": "gato"}, ".chain"),
    ]:
        page.evaluate(MOVE, f"#/{view}?{urlencode(options)}")
        expect(page.locator(shown)).to_contain_text(MARKUP)
        assert page.locator("main img").count() == 0


VIEWS = [
    ("word", {"word": "carro"}, ".node"),
    ("word", {"word": "fomos"}, ".forms"),
    ("path", {"a": "caniche", "b": "animal"}, ".facts"),
    ("compare", PAIR, ".alignment path[d]"),
    ("text", {"text": "Vi os carros."}, ".passage button"),
    ("check", {"source": "O gato dorme na sala.", "claim": "O gato dorme."}, ".checked"),
    ("duplicates", {}, ".drop"),
    ("search", {"query": "criar empresa"}, ".hits"),
    ("sources", {}, ".credits"),
    ("word", {}, ".node"),
]


def test_every_view_fits_a_phone(visit, expect):
    page = visit(viewport=PHONE, locale="pt-BR")
    for view, options, last in VIEWS:
        page.evaluate(MOVE, f"#/{view}?{urlencode(options)}")
        expect(page.locator(f"[aria-busy=false] {last}").first).to_be_attached()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, view
        assert not re.search(r"undefined|NaN|false|ónimo|ficheiro", page.inner_text("body")), view


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
@pytest.mark.parametrize("colours", ["light", "dark"])
def test_every_view_passes_axe(visit, expect, colours):
    from axe_playwright_python.sync_playwright import Axe

    page = visit(color_scheme=colours, reduced_motion="reduce")
    for view, options, last in VIEWS:
        page.evaluate(MOVE, f"#/{view}?{urlencode(options)}")
        expect(page.locator(f"[aria-busy=false] {last}").first).to_be_attached()
        if view == "duplicates":
            choose_file(page, "lista.csv", b"texto\nO gato dorme.\no gato dorme\n")
            expect(page.locator(".groups")).to_be_visible()
        page.evaluate("document.querySelectorAll('details').forEach((one) => one.open = true)")
        found = Axe().run(page)
        assert not found.violations_count, f"{view}: {found.generate_report()}"


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_the_api_documentation_needs_no_other_host(visit, expect):
    page = visit("docs")
    operation = page.locator("#operations-lkb-get-related")
    operation.click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_placeholder("word").fill("carro")
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text("automóvel")


WRONG_ADDRESSES = [
    "related?word=gato&graph=x",
    "related?word=gato&variety=x",
    "related?word=gato&sense=99",
    "related?word=" + "a" * 501,
    "related?word=" + "a" * 40_000,
    "sts/explain?a=x&b=%20",
    "sts/explain?a=x&b=y&model=z",
    "sts/search?query=%20",
    "sts/search?query=x&index=z",
]
ROW = b"um gato dorme,um carro anda\n"


def a_document():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    return content.getvalue()


ODD_FILES = [
    b"",
    b"uma frase\noutra frase\n",
    b"foo,bar\n" + ROW * 3,
    b"Titulo\n\na,b\n" + ROW * 3,
    b"a,a,b\nx," + ROW,
    b'a,b\n"um gato,x\n' + ROW,
    b"a,b\n" + ROW * 300 + b"x,y,z\n",
    b"a,b\n" + ROW + b"x,\n,x\n" * 15,
    b"a,b\n" + ROW * 10_001,
    b"a,b\nx," + b"a" * 5001,
    "a,b\num cão é,não há pão\n".encode("cp1252"),
    "a,b\ncão,é\n".encode() + "cão,é\n".encode("cp1252"),
    b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99),
    b"\x89PNG\r\n\x1a\n" + bytes(99),
    gzip.compress(ROW * 99)[:-9],
    b'[{"a": "x", "b":',
    b'[{"a": "x", "b": {"c": 1}}]',
    b'<?xml version="1.0"?><a></a>',
    b"<!doctype html><html><body><p>um, dois</p></body></html>",
    b"%PDF-1.7\n" + bytes(99),
    a_document(),
]


@pytest.fixture(scope="module")
def said(server):
    """What the server says of odd input, when it is asked as the page asks."""
    with httpx.Client(base_url=server.url + "api/", timeout=60) as http:
        messages = [http.get(address).json()["detail"] for address in WRONG_ADDRESSES]
        for file in ODD_FILES:
            reply = http.post("sts/score/file/preview?keep-going=1", content=file)
            if reply.is_success:
                options = {"keep-going": 1, "header": True, "columns": "1,2"}
                asked = {name: options[name] for name in ["keep-going", *reply.json()[0]["ask"]]}
                reply = http.post("sts/score/file", params=asked, content=file)
            notes = reply.headers.get("Lkb-Notes")
            messages += json.loads(notes) if notes else [reply.json()["detail"]]
    return messages


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
@pytest.mark.parametrize("locale", ["pt-BR", "en"])
def test_what_the_server_says_is_put_in_the_readers_words(visit, expect, said, locale):
    """The page knows a message by its English words, so this fails when one is reworded."""
    page = visit("duplicates", locale=locale)
    expect(page.locator(".drop")).to_be_visible()
    reword = """async (said) => {
        const { notes } = await import("./parts/sts/file_tool.js");
        const shown = notes({ headers: new Map([["Lkb-Notes", JSON.stringify(said)]]) })();
        return shown.map((note) => [note.textContent, note.querySelector("[lang=en]") != null]);
    }"""
    shown = dict(page.evaluate(reword, said))
    assert [text for text in shown if re.search(r"upload|--\w|`", text)] == []
    if locale == "pt-BR":
        assert [text for text, is_english in shown.items() if is_english] == []
        assert "Linha 2: Há um texto com mais de 5 000 caracteres." in shown
        assert "O arquivo é uma página web. Salve a tabela como xlsx ou CSV." in shown
