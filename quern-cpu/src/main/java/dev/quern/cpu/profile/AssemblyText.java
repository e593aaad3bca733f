package dev.quern.cpu.profile;

import java.util.HashMap;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes LLVM's assembly with line tables fit for people to read. */
public final class AssemblyText {
    private static final Pattern FILE = Pattern.compile("\t\\.file\t(\\d+) (?:\"(.*)\" )?\"(.*)\"");
    private static final Pattern LOCATION = Pattern.compile("\t\\.loc\t(\\d+) (\\d+) .*");
    private static final Pattern DEBUG_ONLY =
            Pattern.compile("\t\\.cfi_.*|\\.?L(tmp|func_begin)\\d+:");

    private AssemblyText() {}

    /** Has a comment wherever the source line changes, in place of all that is for debuggers. */
    public static String withLineComments(String assembly) {
        var out = new StringBuilder();
        var files = new HashMap<String, String>();
        String last = "";
        boolean inDebugSection = false;
        for (String line : assembly.lines().toList()) {
            if (line.startsWith("\t.section") || line.equals("\t.text"))
                inDebugSection = line.contains("debug_");
            Matcher file = FILE.matcher(line);
            Matcher location = LOCATION.matcher(line);
            if (file.matches()) {
                files.put(
                        Objects.requireNonNull(file.group(1)),
                        (file.group(2) == null ? "" : file.group(2) + "/") + file.group(3));
            } else if (location.matches()) {
                String place = files.get(location.group(1)) + ":" + location.group(2);
                if (place.endsWith(":0") || place.equals(last)) continue;
                out.append("# ").append(place).append('\n');
                last = place;
            } else if (!inDebugSection && !DEBUG_ONLY.matcher(line).matches()) {
                out.append(line).append('\n');
            }
        }
        return out.toString();
    }
}
