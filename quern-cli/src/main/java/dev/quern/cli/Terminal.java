package dev.quern.cli;

import com.grack.nanojson.JsonWriter;

import dev.quern.source.Diagnostic;

import java.io.PrintWriter;
import java.util.List;

/** Standard output, for results, and standard error, for everything else. */
record Terminal(PrintWriter out, PrintWriter err, Progress progress) {
    void report(List<Diagnostic> diagnostics) {
        for (Diagnostic diagnostic : diagnostics) err.print(diagnostic.render());
        err.flush();
    }

    /** Prints maps, lists, strings, numbers and booleans on one line. */
    void printJson(Object value) {
        out.println(JsonWriter.string(value));
    }
}
