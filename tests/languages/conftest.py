import pytest

# "The football team won the match with two goals in the last minutes."
FOOTBALL = {
    "en": "The football team won the match with two goals in the last minutes.",
    "ar": "فاز فريق كرة القدم بالمباراة بهدفين في الدقائق الأخيرة.",
    "bg": "Футболният отбор спечели мача с два гола в последните минути.",
    "bn": "ফুটবল দলটি শেষ মুহূর্তে দুটি গোল করে ম্যাচটি জিতেছে।",
    "ca": "L'equip de futbol va guanyar el partit amb dos gols als últims minuts.",
    "cs": "Fotbalový tým vyhrál zápas dvěma góly v posledních minutách.",
    "da": "Fodboldholdet vandt kampen med to mål i de sidste minutter.",
    "de": "Die Fußballmannschaft gewann das Spiel mit zwei Toren in den letzten Minuten.",
    "el": "Η ποδοσφαιρική ομάδα κέρδισε τον αγώνα με δύο γκολ στα τελευταία λεπτά.",
    "es": "El equipo de fútbol ganó el partido con dos goles en los últimos minutos.",
    "fa": "تیم فوتبال با دو گل در دقایق پایانی مسابقه را برد.",
    "fi": "Jalkapallojoukkue voitti ottelun kahdella maalilla viimeisillä minuuteilla.",
    "fil": "Nanalo ang koponan ng football sa laro sa pamamagitan ng dalawang goal.",
    "fr": "L'équipe de football a gagné le match avec deux buts dans les dernières minutes.",
    "he": "קבוצת הכדורגל ניצחה במשחק עם שני שערים בדקות האחרונות.",
    "hi": "फुटबॉल टीम ने आखिरी मिनटों में दो गोल करके मैच जीता।",
    "hu": "A labdarúgó csapat két góllal nyerte a mérkőzést az utolsó percekben.",
    "id": "Tim sepak bola itu memenangkan pertandingan dengan dua gol di menit terakhir.",
    "is": "Knattspyrnuliðið vann leikinn með tveimur mörkum á síðustu mínútunum.",
    "it": "La squadra di calcio ha vinto la partita con due gol negli ultimi minuti.",
    "ja": "サッカーのチームは最後の数分に二つのゴールを決めて試合に勝った。",
    "ko": "축구 팀은 마지막 몇 분에 두 골을 넣어 경기에서 이겼다.",
    "lt": "Futbolo komanda laimėjo rungtynes dviem įvarčiais paskutinėmis minutėmis.",
    "lv": "Futbola komanda uzvarēja spēlē ar diviem vārtiem pēdējās minūtēs.",
    "mk": "Фудбалскиот тим го доби натпреварот со два гола во последните минути.",
    "ms": "Pasukan bola sepak itu memenangi perlawanan kerana dua gol pada minit akhir.",
    "nb": "Fotballaget vant kampen med to mål i de siste minuttene.",
    "nl": "Het voetbalteam won de wedstrijd met twee doelpunten in de laatste minuten.",
    "pl": "Drużyna piłkarska wygrała mecz dwoma golami w ostatnich minutach.",
    "pt": "O time de futebol venceu o jogo com dois gols nos últimos minutos.",
    "ro": "Echipa de fotbal a câștigat meciul cu două goluri în ultimele minute.",
    "ru": "Футбольная команда выиграла матч, забив два гола на последних минутах.",
    "sh": "Nogometna momčad je pobijedila na utakmici s dva gola u posljednjim minutama.",
    "sk": "Futbalový tím vyhral zápas dvoma gólmi v posledných minútach.",
    "sl": "Nogometna ekipa je zmagala na tekmi z dvema goloma v zadnjih minutah.",
    "sv": "Fotbollslaget vann matchen med två mål under de sista minuterna.",
    "ta": "கால்பந்து அணி கடைசி நிமிடங்களில் இரண்டு கோல்கள் அடித்து போட்டியில் வென்றது.",
    "tr": "Futbol takımı son dakikalarda attığı iki golle maçı kazandı.",
    "uk": "Футбольна команда виграла матч, забивши два голи на останніх хвилинах.",
    "ur": "فٹ بال ٹیم نے آخری منٹوں میں دو گول کر کے میچ جیت لیا۔",
    "vi": "Đội bóng đá đã thắng trận đấu với hai bàn thắng trong những phút cuối.",
    "zh": "足球队在最后几分钟打进两球，赢得了比赛。",
}


@pytest.fixture(scope="session")
def football():
    return FOOTBALL
