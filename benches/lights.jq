# The table of `bench --lights`: for each count in view, the median run's binning and lighting.
def ms($name): .passes[] | select(.name == $name) | .ms;
def tenths: . * 10 | round / 10;
group_by(.lights)
| map(map({lights, bins: ms("light bins"), lit: ms("lighting")}) | sort_by(.bins + .lit) | .[length / 2 | floor])
| (.[0].bins + .[0].lit) as $fewest
| "\n| Lights in view | Binning ms | Lighting ms | Ratio |\n|--:|--:|--:|--:|",
  (.[] | "| \(.lights) | \(.bins | tenths) | \(.lit | tenths) | \((.bins + .lit) / $fewest | tenths) |")
