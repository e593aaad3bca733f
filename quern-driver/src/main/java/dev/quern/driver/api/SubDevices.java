package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** {@code clCreateSubDevices}. */
final class SubDevices {
    private SubDevices() {}

    /** The most that a device can be split into. */
    static int most(ClDevice device) {
        return device.core.hasPartitions() && device.units > 1 ? device.units : 0;
    }

    static byte[] schemes(ClDevice device) {
        return most(device) == 0
                ? Answer.words(0)
                : Answer.words(CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS);
    }

    static void create(Call call) {
        ClDevice parent = ClDevice.of(call.word(0));
        long properties = call.pointer(1, "properties");
        long scheme = Pointers.getWord(properties, 0);
        boolean isEqual = scheme == CL_DEVICE_PARTITION_EQUALLY;
        if (most(parent) == 0 || !(isEqual || scheme == CL_DEVICE_PARTITION_BY_COUNTS))
            throw new Refusal(CL_INVALID_VALUE, "the device cannot be partitioned in that way");
        List<Integer> counts =
                isEqual ? equalCounts(parent, properties) : givenCounts(parent, properties);
        int length = isEqual ? 3 : counts.size() + 3;
        require(
                Pointers.getWord(properties, length - 1) == 0,
                CL_INVALID_VALUE,
                "there is more than one scheme");
        if (call.word(3) != 0) {
            require(
                    Integer.compareUnsigned(call.integer(2), counts.size()) >= 0,
                    CL_INVALID_VALUE,
                    "there are more sub-devices than num_devices");
            byte[] type = Answer.words(Pointers.getWords(properties, length));
            var devices = new ArrayList<ClDevice>();
            for (int units : counts) devices.add(new ClDevice(parent, units, type));
            Pointers.putBytes(call.word(3), ClObject.handlesOf(devices));
        }
        Pointers.putInt(call.word(4), counts.size());
    }

    private static List<Integer> equalCounts(ClDevice parent, long properties) {
        long units = Pointers.getWord(properties, 1);
        require(units > 0, CL_INVALID_VALUE, "a sub-device needs a compute unit");
        require(
                units <= parent.units,
                CL_INVALID_DEVICE_PARTITION_COUNT,
                "the device has fewer compute units");
        require(units < parent.units, CL_DEVICE_PARTITION_FAILED, "that is the whole device");
        return Collections.nCopies(parent.units / (int) units, (int) units);
    }

    private static List<Integer> givenCounts(ClDevice parent, long properties) {
        var counts = new ArrayList<Integer>();
        long left = parent.units;
        for (long units;
                (units = Pointers.getWord(properties, 1 + counts.size())) != 0;
                left -= units) {
            require(
                    units > 0 && units <= left,
                    CL_INVALID_DEVICE_PARTITION_COUNT,
                    "the device has no such compute units");
            counts.add((int) units);
        }
        require(!counts.isEmpty(), CL_INVALID_DEVICE_PARTITION_COUNT, "there are no counts");
        return counts;
    }
}
