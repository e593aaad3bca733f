package dev.quern.cli;

import dev.quern.cli.syntax.UsageException;

import java.util.List;

/** The commands there are. Each has a line in {@link #SUMMARY} and a case in {@link #create}. */
final class Commands {
    static final String SUMMARY =
            """
              run FILE NAME=VALUE...  build a kernel and run it
              profile FILE ARGS...    show the time that each line of a kernel takes
              tune FILE -DX=1,2 ...   find the fastest values of macros and local sizes
              exec -- COMMAND...      run any OpenCL program, with Quern as its driver
              driver ACTION           install the OpenCL driver, uninstall it, or print its path
              compile FILE -o OUT     write SPIR-V for Vulkan or OpenCL, or LLVM IR
              check FILE              report errors and warnings
              test PATH...            run self-checking kernels in piglit's format
              inspect FILE            show kernels' arguments, bindings and samplers
              opt FILE --passes A,B   run passes and print the IR
              verify FILE             check IR against the verifier's rules, or IGC's profile
              demangle NAME...        print the signatures of mangled names
              clspv ARGS...           compile for Vulkan, with clspv's command line
              clspv-reflection FILE   write a SPIR-V module's descriptor map
              devices                 list the devices, or test one with --check
              completion SHELL        print a completion script for bash, zsh or fish
            """;

    private Commands() {}

    static List<String> names() {
        return SUMMARY.lines().map(line -> line.strip().split(" ", 2)[0]).toList();
    }

    static Subcommand create(String name) {
        return switch (name) {
            case "run" -> new RunCommand();
            case "profile" -> new ProfileCommand();
            case "tune" -> new TuneCommand();
            case "exec" -> new ExecCommand();
            case "driver" -> new DriverCommand();
            case "compile" -> new CompileCommand();
            case "check" -> new CheckCommand();
            case "test" -> new TestCommand();
            case "inspect" -> new InspectCommand();
            case "opt" -> new OptCommand();
            case "verify" -> new VerifyCommand();
            case "demangle" -> new DemangleCommand();
            case "clspv" -> new ClspvCommand();
            case "clspv-reflection" -> new ClspvReflectionCommand();
            case "devices" -> new DevicesCommand();
            case "completion" -> new CompletionCommand();
            default -> throw UsageException.unknown("command", name, names());
        };
    }
}
