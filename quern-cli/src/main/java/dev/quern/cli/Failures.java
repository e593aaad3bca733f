package dev.quern.cli;

import dev.quern.cli.data.DataException;
import dev.quern.cli.data.FileErrors;
import dev.quern.cli.data.HostMemory;
import dev.quern.cli.syntax.UsageException;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Call;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.Finding;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Location;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.List;

/** Turns what a command throws into a message and an exit status. */
final class Failures {
    private Failures() {}

    static int report(Throwable failure, Terminal terminal) {
        terminal.out().flush();
        PrintWriter err = terminal.err();
        return switch (failure) {
            case BuildException e -> {
                terminal.report(e.diagnostics());
                yield Exit.FAULT;
            }
            case LaunchException e -> {
                for (Finding finding : e.findings())
                    err.println(describe(finding, e.calls(finding)));
                err.println(describe(e));
                yield Exit.FAULT;
            }
            case UsageException _, InvalidPathException _ ->
                    error(err, failure.getMessage(), Exit.USAGE);
            case DataException _, ArgumentException _, DeviceException _ ->
                    error(err, failure.getMessage(), Exit.FAULT);
            case IOException e -> error(err, FileErrors.describe(e), Exit.FAULT);
            case OutOfMemoryError e ->
                    error(
                            err,
                            "out of memory: " + e.getMessage() + "; " + HostMemory.advice(),
                            Exit.FAULT);
            default -> {
                err.println("quern: internal error; this is a bug in Quern, so please report it:");
                failure.printStackTrace(err);
                yield Exit.BUG;
            }
        };
    }

    private static int error(PrintWriter err, @Nullable String message, int status) {
        err.println("quern: error: " + message);
        return status;
    }

    /** A fault in a kernel as a diagnostic, with its source line if the file is at hand. */
    private static String describe(LaunchException fault) {
        // The lines after the first list the calls or the findings.
        String message = String.valueOf(fault.getMessage()).lines().findFirst().orElse("");
        Location location = fault.location();
        return describe(
                location,
                location == null ? message : message.substring((location + ": ").length()),
                null,
                fault.calls());
    }

    private static String describe(Finding finding, List<Call> calls) {
        return describe(finding.site().location(), finding.summary(), finding.other(), calls);
    }

    private static String describe(
            @Nullable Location location,
            String problem,
            Finding.@Nullable Site other,
            List<Call> calls) {
        if (location == null) return "quern: error: " + problem;
        Span span = find(location);
        if (span == null) {
            var text = new StringBuilder(location + ": error: " + problem);
            for (Call call : calls) text.append("\n  ").append(call);
            return text.toString();
        }
        Diagnostic error = Diagnostic.error(span, problem);
        for (Call call : calls) {
            Span site = call.site() == null ? null : find(call.site());
            error =
                    error.note(
                            site,
                            site == null
                                    ? call.toString()
                                    : "in '" + call.function() + "', called here");
        }
        if (other != null && other.location() != null && !location.equals(other.location())) {
            error =
                    error.note(
                            find(other.location()), "work-item " + other.workItem() + " is here");
        }
        return error.render().stripTrailing();
    }

    private static @Nullable Span find(Location location) {
        Source source;
        try {
            source = IncludeResolver.files().find(location.file());
        } catch (IOException _) {
            return null;
        }
        if (source == null) return null;
        int skipped = Math.max(0, location.line() - 1);
        int lineStart =
                source.text().lines().limit(skipped).mapToInt(line -> line.length() + 1).sum();
        int offset = lineStart + Math.max(0, location.column() - 1);
        boolean exists = offset < source.text().length() && source.line(offset) == location.line();
        return exists ? new Span(source, offset, offset + 1) : null;
    }
}
