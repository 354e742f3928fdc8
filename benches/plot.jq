# The lines that `throng-sandbox bench` printed, as an SVG of time against count, both logarithmic.
([.[].frame_ms_median] | max | log10 | ceil) as $top
| ([.[].host_ms] | min | log10 | floor) as $bottom
| def x: 70 + (log10 - 3) * 170 | round;
  def y: 40 + ($top - log10) / ($top - $bottom) * 280 | round;
  def line(time; name; colour):
      "<polyline fill='none' stroke='\(colour)' stroke-width='2' points='\(map("\(.count | x),\(time | y)") | join(" "))'/>",
      "<text x='588' y='\(last | time | y + 4)' fill='\(colour)'>\(name)</text>";
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 650 370' font-family='sans-serif' font-size='13'>",
  "<rect width='650' height='370' fill='white'/>",
  "<text x='70' y='22'>\(.[0].device + ", " + .[0].driver | @html)</text>",
  (range($bottom; $top + 1) | pow(10; .)
   | "<path d='M70 \(y)H580' stroke='#ddd'/><text x='64' y='\(y + 4)' text-anchor='end'>\(.) ms</text>"),
  (1000, 10000, 100000, 1000000
   | "<path d='M\(x) 40V320' stroke='#ddd'/><text x='\(x)' y='338' text-anchor='middle'>\(.)</text>"),
  "<text x='325' y='360' text-anchor='middle'>characters</text>",
  line(.frame_ms_median; "frame"; "#1f5fbf"),
  line(.host_ms; "host"; "#c2571a"),
  "</svg>"
