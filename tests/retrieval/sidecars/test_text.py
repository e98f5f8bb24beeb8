import pytest

from index.errors import RetrieveError
from retrieval.sidecars.text import check_encoding, read_text

SPOKEN = [
    ("cp1252", "Renée Noël : Bonsoir à tous, le gouvernement a approuvé le budget, très attendu."),
    ("cp1250", "Łukasz Wałęsa: Dzień dobry państwu, zaczynamy wieczorne wydanie wiadomości. Proszę usiąść."),
    ("cp1250", "Jiří Dvořák: Dobrý večer, vítejte u zpráv. Vláda dnes schválila rozpočet na příští rok."),
    ("cp1251", "Анна Петрова: Добрый вечер, в эфире новости. Правительство сегодня утвердило бюджет."),
    ("cp1253", "Μαρία Παπαδάκη: Καλησπέρα σας, η κυβέρνηση ενέκρινε σήμερα τον προϋπολογισμό."),
    (
        "cp1254",
        "Ayşe Yılmaz: İyi akşamlar, haberlere hoş geldiniz. Hükümet bugün bütçeyi onayladığını açıkladı.",
    ),
    ("gb18030", "王小明：晚上好，欢迎收看新闻。政府今天批准了明年的预算。"),
    ("cp932", "田中花子：こんばんは、ニュースの時間です。政府は今日、来年の予算を承認しました。"),
]
WESTERN = ["José Núñez", "Zoë Müller", "Þórður Guðmundsson", "Renée O’Brien", "Søren Ærø", "Siân Ó Sé"]
NAMES = [*(("cp1252", name) for name in WESTERN), ("cp1250", "Jiří Dvořák"), ("cp1254", "Ayşe Yılmaz")]


@pytest.mark.parametrize(("encoding", "words"), SPOKEN)
def test_subtitles_in_a_national_code_page_keep_their_letters(tmp_path, encoding, words):
    text = f"1\n00:00:01,000 --> 00:00:03,000\n{words}\n"
    (tmp_path / "a.srt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.srt") == text


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize(("encoding", "name"), NAMES)
def test_a_name_keeps_its_letters_or_gets_a_message_that_an_encoding_settles(tmp_path, encoding, name, case):
    text = case(f"start,end,name\n1,2,{name}\n")
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.csv", encoding) == text
    try:
        assert read_text(tmp_path / "a.csv") == text
    except RetrieveError as error:
        assert "--encoding" in str(error)


ENGLISH = (
    "Good evening, and welcome to the programme. Tonight we talk about the future of the railways.\n"
    "{}: Thank you for having me. It is a pleasure to be here with you and the rest of the panel.\n"
    "Let us start with the timetable, which has been the subject of so many complaints this winter.\n"
)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "Antonín Dvořák"),
        ("cp1250", "Lech Wałęsa"),
        ("cp1257", "Jānis Bērziņš"),
        ("cp1251", "Иван"),
    ],
)
def test_english_prose_does_not_choose_the_code_page_of_a_foreign_name(tmp_path, encoding, name):
    (tmp_path / "a.srt").write_text(ENGLISH.format(name), encoding)
    with pytest.raises(RetrieveError, match="--encoding"):
        read_text(tmp_path / "a.srt")
    assert name in read_text(tmp_path / "a.srt", encoding)


@pytest.mark.parametrize("name", ["José García", "François Lefèvre", "Søren Møller", "Jürgen Müller"])
def test_english_prose_with_a_western_name_needs_no_encoding(tmp_path, name):
    (tmp_path / "a.srt").write_text(ENGLISH.format(name), "cp1252")
    assert name in read_text(tmp_path / "a.srt")


def test_a_code_page_that_is_given_leaves_unicode_alone(tmp_path):
    for encoding in "utf-8", "utf-16":
        (tmp_path / "a.csv").write_text("Jiří Dvořák", encoding)
        assert read_text(tmp_path / "a.csv", "cp1250") == "Jiří Dvořák"


def test_a_mistyped_encoding_is_named():
    with pytest.raises(RetrieveError, match="'cp12500' is not"):
        check_encoding("cp12500")
