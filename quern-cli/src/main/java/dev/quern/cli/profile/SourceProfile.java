package dev.quern.cli.profile;

import dev.quern.cpu.profile.Instruction;
import dev.quern.cpu.profile.SourceLine;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of the source that a kernel's code came from, with samples and remarks by line. */
public final class SourceProfile {
    static final double NOTABLE_SHARE = 0.01;
    private static final int LEADERS = 3;

    /** So many lines are shown on each side of one that has code, up to a blank one. */
    private static final int CONTEXT = 2;

    /** Nor is a stretch of up to so many left out. */
    private static final int LONGEST_GAP = 8;

    /** How a remark begins whose file could not be read. */
    private static final Pattern PLACE = Pattern.compile("(.*?):(\\d+):\\d+: (.*)");

    /** The text is empty if the file is not at hand. */
    record Line(
            SourceLine place,
            String text,
            double share,
            List<String> remarks,
            List<Instruction> code) {
        int number() {
            return place.line();
        }

        String name() {
            return place.toString();
        }
    }

    /** The lines of a file that are shown, in order. */
    record File(String name, List<Line> lines) {
        double share() {
            return lines.stream().mapToDouble(Line::share).sum();
        }

        /** Whether lines were left out ahead of the one at this index, other than at the start. */
        boolean skipsTo(int index) {
            return index > 0 && lines.get(index).number() > lines.get(index - 1).number() + 1;
        }
    }

    private final Map<SourceLine, List<Instruction>> code = new HashMap<>();
    private final Map<SourceLine, List<String>> remarks = new HashMap<>();
    private final Map<String, List<Instruction>> builtins = new LinkedHashMap<>();
    private final List<File> files = new ArrayList<>();
    private final long samples;

    /** Files that are not among the sources are read from the disk. */
    public SourceProfile(
            List<Instruction> instructions, List<Diagnostic> remarks, List<Source> sources) {
        samples = samplesIn(instructions);
        var numbers = new LinkedHashMap<String, TreeSet<Integer>>();
        for (Instruction each : instructions) {
            SourceLine line = each.line();
            if (line == null) {
                builtins.computeIfAbsent(each.function(), _ -> new ArrayList<>()).add(each);
                continue;
            }
            code.computeIfAbsent(line, _ -> new ArrayList<>()).add(each);
            numbers.computeIfAbsent(line.file(), _ -> new TreeSet<>()).add(line.line());
        }
        remarks.forEach(this::addRemark);
        numbers.forEach((name, lines) -> files.add(excerpt(name, lines, find(name, sources))));
        files.sort(Comparator.comparingDouble(File::share).reversed());
    }

    private static long samplesIn(List<Instruction> instructions) {
        return instructions.stream().mapToLong(Instruction::samples).sum();
    }

    private void addRemark(Diagnostic remark) {
        var place = new SourceLine(remark.file(), remark.line());
        String message = remark.message();
        Matcher placed = PLACE.matcher(message);
        if (remark.span() == null && placed.matches()) {
            place =
                    new SourceLine(
                            Objects.requireNonNull(placed.group(1)),
                            Integer.parseInt(Objects.requireNonNull(placed.group(2))));
            message = Objects.requireNonNull(placed.group(3));
        }
        List<String> known = remarks.computeIfAbsent(place, _ -> new ArrayList<>());
        if (!known.contains(message)) known.add(message);
    }

    /** Null if there is no text, as for the source of imported IR. The numbers are still of use. */
    private static @Nullable Source find(String name, List<Source> sources) {
        for (Source source : sources) {
            if (source.name().equals(name)) return source.isSpirv() ? null : source;
        }
        try {
            return IncludeResolver.files().find(name);
        } catch (IOException _) {
            return null;
        }
    }

    private File excerpt(String name, SortedSet<Integer> withCode, @Nullable Source source) {
        List<String> text = source == null ? List.of() : source.text().lines().toList();
        var shown = new TreeSet<Integer>(withCode);
        int last = 0;
        for (int number : withCode) {
            if (last > 0 && number - last <= 2 * CONTEXT + LONGEST_GAP) {
                for (int i = last; i < number && i <= text.size(); i++) shown.add(i);
            }
            for (int i = 1; i <= CONTEXT && hasText(text, number - i); i++) shown.add(number - i);
            for (int i = 1; i <= CONTEXT && hasText(text, number + i); i++) shown.add(number + i);
            last = number;
        }
        var lines = new ArrayList<Line>();
        for (int number : shown) {
            var place = new SourceLine(name, number);
            List<Instruction> own = code.getOrDefault(place, List.of());
            String words = hasText(text, number) ? text.get(number - 1) : "";
            lines.add(
                    new Line(
                            place,
                            words,
                            shareOf(samplesIn(own)),
                            remarks.getOrDefault(place, List.of()),
                            own));
        }
        return new File(name, lines);
    }

    private static boolean hasText(List<String> text, int number) {
        return number >= 1 && number <= text.size() && !text.get(number - 1).isBlank();
    }

    double shareOf(long some) {
        return samples == 0 ? 0 : (double) some / samples;
    }

    long samples() {
        return samples;
    }

    /** The one with most samples first. */
    List<File> files() {
        return files;
    }

    /** The lines that have samples, most first. */
    List<Line> hottest() {
        return files.stream()
                .flatMap(file -> file.lines().stream())
                .filter(line -> line.share() > 0)
                .sorted(Comparator.comparingDouble(Line::share).reversed())
                .toList();
    }

    /** The few of those that are worth naming in a summary. */
    List<Line> leaders() {
        return hottest().stream()
                .filter(line -> line.share() >= NOTABLE_SHARE)
                .limit(LEADERS)
                .toList();
    }

    /** The code of the builtins that were not inlined, by name. */
    Map<String, List<Instruction>> builtins() {
        return builtins;
    }
}
