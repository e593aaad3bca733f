package dev.quern.runtime.core;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Holds a launch's arguments to the kernel's parameters. */
public final class ArgumentCheck {
    private ArgumentCheck() {}

    /** How messages name a parameter. */
    public static String subject(KernelInfo kernel, Parameter parameter) {
        return "kernel '%s': parameter '%s' (%s)"
                .formatted(kernel.name(), parameter.name(), parameter.typeName());
    }

    static void run(KernelInfo kernel, List<KernelArgument> arguments) {
        List<Parameter> parameters = kernel.parameters();
        if (arguments.size() != parameters.size()) {
            throw new CodedException(
                    ErrorCode.INVALID_KERNEL_ARGS,
                    "kernel '%s' has %s parameters, but is given %s arguments"
                            .formatted(kernel.name(), parameters.size(), arguments.size()));
        }
        for (int i = 0; i < parameters.size(); i++) {
            Parameter parameter = parameters.get(i);
            KernelArgument argument = arguments.get(i);
            if (!fits(parameter.kind(), argument)) {
                boolean isSize =
                        parameter.kind() instanceof Parameter.ByValue
                                && valueOf(argument) instanceof Argument.Bytes;
                throw new CodedException(
                        isSize ? ErrorCode.INVALID_ARG_SIZE : ErrorCode.INVALID_ARG_VALUE,
                        subject(kernel, parameter) + " cannot take " + describe(argument));
            }
            if (argument instanceof PacketPipe) requireOneEnd(kernel, arguments, i);
        }
    }

    private static String describe(KernelArgument argument) {
        return argument instanceof KernelArgument.Image image
                        && image.texels().allocation().isReadOnly()
                ? "an image over a read-only mapped file"
                : "its argument";
    }

    /** Null for an argument that has memory. */
    static @Nullable Argument valueOf(KernelArgument argument) {
        return argument instanceof KernelArgument.Plain plain ? plain.value() : null;
    }

    /** Whether a pipe's packets are of the size that a parameter declares, if it does. */
    public static boolean fits(Parameter.Pipe end, int packetSize) {
        return end.packet() instanceof DataLayout.Opaque || end.packet().size() == packetSize;
    }

    private static boolean fits(Parameter.Kind kind, KernelArgument argument) {
        Argument value = valueOf(argument);
        if (kind instanceof Parameter.ByValue byValue) {
            return value instanceof Argument.Bytes given
                    && given.bytes().length == byValue.layout().size();
        }
        if (kind instanceof Parameter.Pointer pointer) {
            return pointer.space() == AddressSpace.LOCAL
                    ? value instanceof Argument.LocalMemory local && local.size() > 0
                    : argument instanceof MemoryView
                            || argument instanceof KernelArgument.Shared
                            || value instanceof Argument.Null;
        }
        if (kind instanceof Parameter.Image declared) {
            return argument instanceof KernelArgument.Image image
                    && image.descriptor().shape() == declared.shape()
                    && image.texels().allowsKernels(declared.access());
        }
        if (kind instanceof Parameter.Pipe end)
            return argument instanceof PacketPipe pipe && fits(end, pipe.packetSize());
        return value instanceof Argument.Sampler;
    }

    private static void requireOneEnd(KernelInfo kernel, List<KernelArgument> arguments, int at) {
        List<Parameter> parameters = kernel.parameters();
        Parameter first = parameters.get(arguments.indexOf(arguments.get(at)));
        if (accessOf(first) == accessOf(parameters.get(at))) return;
        throw new CodedException(
                ErrorCode.INVALID_ARG_VALUE,
                subject(kernel, parameters.get(at))
                        + ": one launch cannot both read and write a pipe");
    }

    private static Access accessOf(Parameter pipe) {
        return ((Parameter.Pipe) pipe.kind()).access();
    }
}
