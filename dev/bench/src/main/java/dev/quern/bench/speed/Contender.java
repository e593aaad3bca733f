package dev.quern.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bench.peer.Peer;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One implementation's part in one workload: the near end of a {@link Worker}. */
final class Contender implements AutoCloseable {
    private final String host;
    private final Path folder;
    private final Process process;
    private final BufferedReader answers;
    private final Writer requests;

    /** Starts a worker, with this JVM's options. {@link #answer} then awaits its first launch. */
    Contender(String host, Workload workload, InstructionSet isa, Path folder) throws IOException {
        this.host = host;
        this.folder = folder;
        var command = new ArrayList<String>();
        command.add(ProcessHandle.current().info().command().orElseThrow());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", ManagementFactory.getRuntimeMXBean().getClassPath()));
        command.addAll(List.of(Worker.class.getName(), host, workload.name(), folder.toString()));
        command.add(isa.device());
        var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(Peer.signalChaining());
        builder.environment().putAll(isa.environment());
        process = builder.start();
        answers = process.inputReader(UTF_8);
        requests = process.outputWriter(UTF_8);
    }

    String host() {
        return host;
    }

    String answer() throws IOException {
        for (String line; (line = answers.readLine()) != null; ) {
            if (line.startsWith(Worker.ANSWER)) return line.substring(Worker.ANSWER.length());
            System.err.println(line);
        }
        throw new IOException(host + " failed");
    }

    /** An argument's contents after the first launch. */
    MemorySegment output(int argument) throws IOException {
        return MemorySegment.ofArray(Files.readAllBytes(Worker.outputFile(folder, host, argument)));
    }

    /** Launches again and again for a while, and returns each launch's time. */
    List<Duration> burst(Duration length) throws IOException {
        requests.write(length.toMillis() + "\n");
        requests.flush();
        return Arrays.stream(answer().split(" ", -1))
                .map(Long::parseLong)
                .map(Duration::ofNanos)
                .toList();
    }

    @Override
    public void close() throws IOException {
        requests.close();
        process.onExit().join();
    }
}
