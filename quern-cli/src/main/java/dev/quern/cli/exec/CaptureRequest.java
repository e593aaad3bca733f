package dev.quern.cli.exec;

import dev.quern.cli.syntax.UsageException;
import dev.quern.driver.record.Tally;
import dev.quern.source.Spelling;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One {@code --capture KERNEL[:N]=FOLDER}. Launches count from 1. */
public record CaptureRequest(String kernel, long launch, Path folder) {
    public static List<CaptureRequest> parse(List<String> texts) {
        Pattern form = Pattern.compile("([^\\s:=]+)(?::([1-9][0-9]{0,17}))?=(.+)", Pattern.DOTALL);
        var requests = new ArrayList<CaptureRequest>();
        var folders = new HashSet<Path>();
        for (String text : texts) {
            Matcher parts = form.matcher(text);
            if (!parts.matches())
                throw new UsageException(
                        "--capture takes KERNEL=FOLDER, or KERNEL:N=FOLDER for its Nth launch from 1, not '"
                                + text
                                + "'");
            Path folder = Path.of(String.valueOf(parts.group(3)));
            if (!folders.add(folder.toAbsolutePath().normalize()))
                throw new UsageException("two captures cannot share the folder '" + folder + "'");
            long launch = Long.parseLong(Objects.requireNonNullElse(parts.group(2), "1"));
            requests.add(new CaptureRequest(String.valueOf(parts.group(1)), launch, folder));
        }
        return requests;
    }

    /** Refuses, before the program starts, a folder that has files or that cannot be made. */
    public void requireUsable() throws IOException {
        Path existing = folder.toAbsolutePath();
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS))
            existing = Objects.requireNonNull(existing.getParent());
        if (!Files.isDirectory(existing) || !Files.isWritable(existing))
            throw new UsageException(
                    "cannot capture to '" + folder + "': '" + existing + "' is no writable folder");
        if (hasFiles())
            throw new UsageException("cannot capture to '" + folder + "': it is not empty");
    }

    boolean hasFiles() throws IOException {
        if (!Files.exists(folder)) return false;
        try (Stream<Path> files = Files.list(folder)) {
            return files.findAny().isPresent();
        }
    }

    /** Why no process got as far as this launch, judging by what did run. */
    String whyUnreached(Map<Tally.Key, Tally.Sum> sums) {
        var names = new TreeSet<String>();
        long launches = 0;
        for (var row : sums.entrySet()) {
            if (row.getKey().section() != Tally.Section.KERNEL) continue;
            names.add(row.getKey().name());
            if (row.getKey().name().equals(kernel)) launches += row.getValue().count();
        }
        if (launches >= launch) return "no one process launched it " + launch + " times";
        if (launches > 0) return "it ran only " + (launches == 1 ? "once" : launches + " times");
        if (names.isEmpty()) return "it never ran, and nor did any other kernel";
        String closest = Spelling.closest(kernel, names);
        return "it never ran; "
                + (closest != null
                        ? "did you mean '" + closest + "'?"
                        : "these did: " + String.join(", ", names));
    }

    @Override
    public String toString() {
        return "launch " + launch + " of kernel '" + kernel + "'";
    }
}
