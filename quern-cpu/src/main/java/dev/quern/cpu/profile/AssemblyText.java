package dev.quern.cpu.profile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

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
        SourceLine last = null;
        boolean inDebugSection = false;
        for (String line : assembly.lines().toList()) {
            if (line.startsWith("\t.section") || line.equals("\t.text"))
                inDebugSection = line.contains("debug_");
            Matcher file = FILE.matcher(line);
            Matcher location = LOCATION.matcher(line);
            if (file.matches()) {
                files.put(
                        Objects.requireNonNull(file.group(1)),
                        unescaped(
                                (file.group(2) == null ? "" : file.group(2) + "/")
                                        + file.group(3)));
            } else if (location.matches()) {
                SourceLine place =
                        SourceLine.ofRow(
                                Objects.requireNonNull(files.get(location.group(1))),
                                Integer.parseInt(Objects.requireNonNull(location.group(2))));
                if (place == null || place.equals(last)) continue;
                out.append("# ").append(place).append('\n');
                last = place;
            } else if (!inDebugSection && !DEBUG_ONLY.matcher(line).matches()) {
                out.append(line).append('\n');
            }
        }
        return out.toString();
    }

    /** LLVM writes a name as C would, with an escape for each byte that is not ASCII. */
    private static String unescaped(String name) {
        return new String(name.translateEscapes().getBytes(ISO_8859_1), UTF_8).replace('\n', ' ');
    }
}
