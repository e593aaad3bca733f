package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.HostFunction;

import java.util.Arrays;

/** A function of the host's, with the {@code user_data} that is its last argument. */
record Callback(long function, long data) {
    /** The {@code pfn_notify} and {@code user_data} that start at an argument; both may be null. */
    static Callback optional(Call call, int at) {
        var callback = new Callback(call.word(at), call.word(at + 1));
        require(
                callback.isSet() || callback.data == 0,
                CL_INVALID_VALUE,
                "there is user_data but no pfn_notify");
        return callback;
    }

    static Callback required(Call call, int at) {
        return new Callback(call.pointer(at, "pfn_notify"), call.word(at + 1));
    }

    boolean isSet() {
        return function != 0;
    }

    /** Does nothing if there is no function. */
    void call(long... arguments) {
        if (!isSet()) return;
        long[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = data;
        HostFunction.call(function, all);
    }
}
