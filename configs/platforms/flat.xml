<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 1,024 nodes of one core on one non-blocking switch, with 100 Gb/s links. -->
<platform version="4.1">
  <config>
    <!-- Flows share links fairly, at the latencies and bandwidths below. -->
    <prop id="network/model" value="CM02"/>
    <prop id="network/crosstraffic" value="0"/>
    <!-- A message below 64 KiB also takes 0.2 us of the sender's time, and of the receiver's. -->
    <prop id="smpi/os" value="0:2e-7:0"/>
    <prop id="smpi/ois" value="0:2e-7:0"/>
    <prop id="smpi/or" value="0:2e-7:0"/>
  </config>
  <zone id="world" routing="Full">
    <cluster id="flat" prefix="node-" suffix="" radical="0-1023" speed="1Gf"
             bw="12.5GBps" lat="0.5us" sharing_policy="SPLITDUPLEX"/>
  </zone>
</platform>
