package dev.quern.cli;

import dev.quern.cli.selftest.Checker;
import dev.quern.runtime.Device;
import dev.quern.runtime.internal.Internals;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The process in which {@code quern devices --check} opens the device. */
public final class SelfTestProcess {
    private SelfTestProcess() {}

    /** Starts it in a JVM like this one. */
    static List<String> command(String device, Path tests) {
        var words = new ArrayList<String>();
        words.add(Path.of(System.getProperty("java.home", ""), "bin", "java").toString());
        words.add("-XX:-CreateCoredumpOnCrash");
        words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        words.addAll(List.of("-cp", System.getProperty("java.class.path", "")));
        words.addAll(List.of(SelfTestProcess.class.getName(), device, tests.toString()));
        return words;
    }

    public static void main(String[] args) throws IOException {
        // A check that hangs would never see the end of its input.
        ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
        var _ = parent.onExit().thenRun(() -> Runtime.getRuntime().halt(Exit.FAULT));
        new Checker(() -> DeviceChoice.open(args[0]), SelfTestProcess::describe, Path.of(args[1]))
                .serve();
    }

    private static String describe(Device device) {
        var text = new StringWriter();
        DevicesCommand.print(device.info(), Internals.details(device), new PrintWriter(text));
        return text.toString();
    }
}
