# The lines that `throng-sandbox bench` printed, as a Markdown table.
def places(n): . * pow(10; n) | round / pow(10; n);

"",
"| Characters | Frame ms | Host ms | Triangles | Poses | Degraded | Device MiB |",
"|--:|--:|--:|--:|--:|--:|--:|",
(.[] | [.count, (.frame_ms_median | places(1)), (.host_ms | places(2)), .triangles, .poses, .degraded,
        (.device_memory_mib | round)] | "| " + (map(tostring) | join(" | ")) + " |")
