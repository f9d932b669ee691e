<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 256 nodes of 4 cores, with 100 Gb/s links. There are 4 groups of 4 chassis, each with 4 routers of
     4 nodes. Routing is minimal. -->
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
    <cluster id="dragonfly" prefix="node-" suffix="" radical="0-255" core="4" speed="1Gf"
             topology="DRAGONFLY" topo_parameters="4,4;4,2;4,1;4"
             bw="12.5GBps" lat="0.5us" sharing_policy="SPLITDUPLEX"
             loopback_bw="25GBps" loopback_lat="0.2us"/>
  </zone>
</platform>
