"""The words that English is tokenised by, each list as the alternatives of a regular expression."""

TITLES = (
    "Mr|Mrs|Ms|Messrs|Mme|Mlle|Dr|Drs|Prof|Rev|Fr|St|Sts|Mt|Ft|Gen|Col|Maj|Capt|Lt|Sgt|Cpl|Adm|Gov|Sens?|Reps?|Pres"
    "|Hon|Attn|Figs?|Eq|Vol|vol|pp|vs|v|cf|eg|esp|ca|approx|viz"
)
ABBREVIATIONS = (
    f"{TITLES}|Jr|Sr|Esq|Inc|INC|Corp|Co|Ltd|LTD|Bros|Dept|Univ|Ave|Blvd|Rd|etc|al|eds?|op|ibid|ext|ft|lbs?|oz|yrs"
    r"|Ph\.D|[BM]\.Sc|Jan|Feb|Apr|Aug|Sept?|Oct|Nov|Dec|Mon|Tues?|Wed|Thu|Thurs?|Fri"
    "|Calif|Fla|Conn|Colo|Mich|Minn|Tenn|Ariz|Va|[bcdp]"
)
BOUND_PREFIXES = (
    "a|agro|ante|anti|arch|be|bi|bio|co|counter|cross|cyber|de|e|eco|ex|extra|inter|intra|macro|mega|micro"
    "|mid|mini|mis|multi|neo|non|over|pan|para|peri|post|pre|pro|pseudo|quasi|re|semi|socio|sub|super|tri|ultra|un|uni"
    "|vice|x|mm|uh"
)
# Capitals make names of some: 4G, 4K, 3M.
UNITS = (
    "(?i:[ap]m|[kcm]m|[km]g|ml|lbs?|oz|ft|mph|[kmgt]b|[kmg]?hz|bn|mins?|hrs?|yrs?)"
    "|[mg]|(?<!401)k|(?:second|minute|hour|day|week|month|year|percent)s?"
)
FILE_TYPES = "pdf|docx?|xlsx?|pptx?|rtf|txt|csv|tsv|json|xml|html?|jpe?g|png|gif|svg|mp[34]|wav|zip|exe"

RUN_TOGETHER = (
    r"\b(?:(?i:can(?=not\b)|(?:gon|wan)(?=na\b)|(?:got|out|lot)(?=ta\b)|du(?=nno\b)|a(?=lot\b)"
    r"|(?:do|does|did|is|are|was|were|has|have|had|could|would|should|ca|wo|ai)(?=nt\b)"
    r"|(?:that|what|there|here)(?=s\b)|(?:you|they)(?=(?:re|ve|ll)\b)|it(?=ll\b))"
    r"|(?:[Ii](?=(?:m|ve)\b)|(?:Let|[Hh]e|[Ss]he)(?=s\b))(?!\w+[.@-]\w))|(?i:(?<=\bdu)n(?=no\b))"
)
"""The first word of those typed as one, mostly for want of an apostrophe. None is a common word as it stands."""

NEVER_AFTER_POSSESSIVE = "an?|the|my|your|our|their|not|been|because|like|too|gonna"
