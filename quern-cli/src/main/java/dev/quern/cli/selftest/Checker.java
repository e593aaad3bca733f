package dev.quern.cli.selftest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.cli.accuracy.Definition;
import dev.quern.cli.accuracy.Definitions;
import dev.quern.cli.accuracy.Measurement;
import dev.quern.cli.accuracy.Precision;
import dev.quern.cli.accuracy.Probe;
import dev.quern.cli.host.QuernHost;
import dev.quern.cli.syntax.UsageException;
import dev.quern.cli.testfile.Outcome;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.LaunchException;
import dev.quern.source.BuildException;

import org.jspecify.annotations.Nullable;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Runs checks on a device, in the process of a {@link Worker}. */
public final class Checker {
    private static final int SAMPLES = 2000;
    private static final long SEED = 1;

    private final Supplier<Device> opener;
    private final Function<Device, String> describer;
    private final Path tests;
    private final Definitions definitions = new Definitions();
    private @Nullable Device device;

    public Checker(Supplier<Device> opener, Function<Device, String> describer, Path tests) {
        this.opener = opener;
        this.describer = describer;
        this.tests = tests;
    }

    /** Answers each line of standard input. */
    public void serve() throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        var out = new PrintWriter(System.out, true, UTF_8);
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            try {
                out.println(Worker.answer(attempt(Check.parse(line))));
            } catch (UsageException e) {
                out.println(Worker.answer(e));
            }
        }
    }

    private Outcome attempt(Check check) {
        Outcome outcome;
        try {
            if (device == null) device = opener.get();
            outcome = run(check, device);
        } catch (UsageException e) {
            throw e;
        } catch (BuildException | ArgumentException | LaunchException | DeviceException e) {
            outcome = Outcome.fail(String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            outcome = Outcome.crash(e);
        }
        if (outcome.verdict().isFailure()) forgetDevice();
        return outcome;
    }

    /** It may be lost, so the next check opens it again. */
    private void forgetDevice() {
        Device old = device;
        device = null;
        try {
            if (old != null) old.close();
        } catch (DeviceException _) {
            // The check has reported the failure.
        }
    }

    private Outcome run(Check check, Device open) {
        return switch (check.kind()) {
            case DEVICE -> new Outcome(Outcome.Verdict.PASS, "", describer.apply(open));
            case FILE ->
                    new TestRunner(new QuernHost(open, UnaryOperator.identity()))
                            .run(tests.resolve(check.subject()));
            case ACCURACY -> accuracy(check.subject(), open);
            case BENCHMARK -> Benchmarks.run(check.subject(), open);
        };
    }

    private Outcome accuracy(String subject, Device open) {
        String[] words = subject.split(" ", 2);
        var precision = Precision.valueOf(words[0].toUpperCase(Locale.ROOT));
        String extension = precision == Precision.HALF ? "cl_khr_fp16" : "cl_khr_fp64";
        if (precision != Precision.FLOAT && !open.info().extensions().contains(extension))
            return Outcome.skip("needs " + extension);
        Definition definition = definitions.named(words[1]);
        try (var probe = new Probe(open, definition, precision)) {
            Measurement found = probe.sample(SAMPLES, SEED);
            if (!found.isWithinBound()) return Outcome.fail(found.toString());
            double bound = definition.specifiedBound(precision);
            return Outcome.pass(
                    bound == 0
                            ? "exact"
                            : String.format(
                                    Locale.ROOT,
                                    "%.2f ulp, of %s allowed",
                                    found.worstError(),
                                    bound));
        }
    }
}
