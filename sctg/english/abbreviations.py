"""English abbreviations that a news corpus is too small to teach, by how they behave."""

# A name follows, so the capital after the stop says nothing.
TITLES = frozenset(
    """mr mrs ms mx messrs mme mlle dr drs prof profs rev fr msgr hon rt pres gov govs sen sens rep reps amb
    atty gen lt col maj capt cmdr cdr adm brig sgt cpl pvt pfc spc det insp supt st sts ste mt ft""".split()
)

# The sentence always goes on.
CONNECTIVES = frozenset("e.g i.e cf viz vs v".split())

# Abbreviations before a number ("No. 7"), but plain words anywhere else ("She said no.").
BEFORE_NUMBERS = frozenset(
    "no nos n° nº fig figs art sec ch chap para op ext est min max mar sat sun tab ex c ca eq eqs ref refs".split()
)

# With a capital, these are followed by a label of any form: "Fig. S1", "Eq. (a)", "Sect. IV".
CROSS_REFERENCES = frozenset("Fig Figs Eq Eqs Eqn Ref Refs Sec Sect Tab Ch Chap Suppl".split())

# After a stop with no space, these end a name: "Orley.Com".
NAME_ENDINGS = frozenset("Com Org Net Edu Gov Co Io Js".split())

ABBREVIATIONS = frozenset(
    """jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri
    ala ariz calif colo conn fla ga kan ky md mich minn mont neb nev okla tenn va vt wis wyo
    inc corp co ltd bros dept univ assn govt intl ave blvd rd hwy jr sr esq
    etc al approx appt misc pp vol vols eds tel incl
    tbsp tbs tsp oz lb lbs pkg pt qt hr hrs mins secs sq yr yrs""".split()
)

# After a number, these stand before what is measured.
MEASURES = "tbsps? tbs tbl tblsp tsps? teasp ozs? lbs? pkgs? pts? qts? gal doz fl lg med sm in c t".split()

# What a step most often opens with, which tells "Add 2 tbsp. Stir well." from "Add 2 tbsp. Dijon mustard."
ORDERS = frozenset(
    """Add Bake Beat Blend Boil Bring Chill Combine Cook Cool Cover Cut Drain Fold Heat Let Mix Place Pour Put Remove
    Repeat Reserve Return Season Serve Set Simmer Spread Sprinkle Stir Toss Transfer Whisk""".split()
)
