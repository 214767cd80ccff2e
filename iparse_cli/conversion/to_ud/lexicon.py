"""The English words that decide between analyses."""

from iparse_cli.conversion.penn import words

BE = words("be am is are was were been being 'm 's 're ai s m re r art wast wert bein bein' iz")
HAVE = words("have has had having 've 'd ve hath hast of")
DO = words("do does did doth dost d")
GET = words("get gets got gotten getting")
AUXILIARIES = BE | HAVE | DO | GET

INDEFINITE_PRONOUNS = words(
    "something anything nothing everything someone anyone everyone somebody anybody nobody everybody none"
)
DEMONSTRATIVES = words("this that these those")
PRECONJUNCTIONS = words("both either neither")
# As in "along with", "not to mention" and "much less".
ENDS_OF_CONJUNCTIONS = words("with to mention less alone than of as well")
PURE_PREPOSITIONS = words("at to from for of with than into")
SUBORDINATORS_OF_COMPLEMENTS = words("that whether")

INTERJECTIONS = words("oh alright okay ok anyways yeah yes please like")
DISCOURSE_ADVERBS = words("now well so anyway right")

TIME_NOUNS = words(
    "today tonight tomorrow yesterday time times day days night nights morning mornings afternoon evening week weeks "
    "weekend month months year years hour hours minute minutes second seconds moment century decade decades season "
    "summer winter spring autumn while monday tuesday wednesday thursday friday saturday sunday"
)
POINTS_IN_TIME = words("today tonight tomorrow yesterday monday tuesday wednesday thursday friday saturday sunday")
MONTHS = words(
    "january february march april may june july august september october november december "
    "jan. feb. apr. aug. sep. sept. oct. nov. dec."
)
LARGE_NUMBERS = words("hundred thousand million billion trillion dozen")

TITLES = words(
    "mr. mrs. ms. dr. prof. st. mr mrs ms dr miss sir lord lady saint professor president king queen prince princess "
    "general captain senator governor judge justice minister secretary doctor father uncle aunt pope emperor rev. "
    "sen. gov. gen. mayor chairman director madam mister"
)
NAME_ADJECTIVES = words(
    "united new old great grand little big high higher upper lower middle red white black green blue golden holy royal "
    "prime supreme first second third open free public civil major national international federal general northern "
    "southern eastern western central french dutch greek roman german european british american ancient modern human"
)
NAME_MODIFIERS = NAME_ADJECTIVES | words("north south east west vice")
# Last words that make a name a compound (Oxford *Street*) and not a flat personal name.
NAME_HEADS = words(
    "academy act administration age agency agreement airlines airport alliance amendment america area army assembly "
    "association authority avenue award bank bay beach board book bridge building bureau canal canyon castle cathedral "
    "center centre channel church circuit city club co. coast code college commission committee company conference "
    "congress convention corp. corporation council county court creek cup day department district division east empire "
    "era family festival force forest forum foundation fund gallery game garden gate government group guard hall "
    "harbor highway hill hospital hotel house inc. institute island journal kingdom lake language law league library "
    "line ltd. magazine market minister ministry mountain movement museum network news ocean office order organization "
    "palace park party peninsula period place plan police policy post president press prize program programme project "
    "province region report republic review revolution river road school science sea secretary series service show "
    "society square stadium state station store street system team temple theater theatre times tower town treaty "
    "trust union university valley village war week west world year zone"
)

# Verbs whose first object, before a clause, is the one who is told or asked.
ADDRESSING_VERBS = words(
    "tell tells told telling ask asks asked asking show shows showed shown remind reminds reminded "
    "teach teaches taught "
    "promise promised convince convinced persuade persuaded warn warned inform informed assure assured urge urged "
    "advise advised allow allows allowed allowing encourage encouraged encourages permit permits"
)
NAMING_VERBS = words(
    "call calls called calling name named names make makes made making consider considered considers deem deemed "
    "elect elected declare declared dub dubbed label labeled term termed title titled"
)
LINKING_VERBS = words("become becomes became becoming remain remains remained seem seems seemed")
# Verbs after which an infinitive is a complement even when an object stands between.
CONTROL_VERBS = ADDRESSING_VERBS | words(
    "want wants wanted need needs needed force forced forces require required requires enable enables enabled cause "
    "causes caused expect expected invite invited lead leads led get gets got help helps helped order ordered"
)

FIXED_EXPRESSIONS = frozenset(
    tuple(expression.split("_"))
    for expression in words(
        "according_to as_for as_if as_of as_opposed_to as_though as_to as_well as_well_as because_of due_to "
        "in_case in_order instead_of let_alone of_course prior_to rather_than so_as so_that such_as "
        "whether_or_not in_between each_other one_another"
    )
)
# Fixed only before a number, or as an adverb.
FIXED_ADVERBS = frozenset(
    tuple(expression.split("_")) for expression in words("more_than less_than fewer_than up_to kind_of sort_of all_but")
)
