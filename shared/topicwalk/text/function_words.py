"""English words that say nothing by themselves, whatever article bears them as its title."""

_WORDS = """
a i
about above across after again against all almost along already also although always am among an
and another any anyone anything are around as at away back be because been before behind being
below between both but by can cannot could did do does doing done down during each either else
enough even ever every everyone everything few for from further get gets go goes got had has have
having he hello her here hers herself hi him himself his how however if in inside instead into is
it its itself just last least less let like ll made make many may maybe me might mine more most mr
mrs much must my myself neither never next no nobody none nor not nothing now of off often oh ok
okay on once one only onto or other others our ours ourselves out over own per perhaps please
quite rather re really said same say says see shall she should since so some someone something
sometimes soon still such than thank thanks that the their theirs them themselves then there
therefore these they this those though through thus to today together tomorrow too toward towards
two under unless until up upon us ve very via was we well were what whatever when where whether
which while who whom whose why will with within without would yes yesterday yet you your yours
yourself
"""
ENGLISH = _WORDS.split()
