<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 128 nodes of 8 cores, with 100 Gb/s links. 8 leaf switches have 16 nodes each and one link to
     each of 8 spine switches, so the tree is oversubscribed 2:1. -->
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
    <cluster id="fat-tree" prefix="node-" suffix="" radical="0-127" core="8" speed="1Gf"
             topology="FAT_TREE" topo_parameters="2;16,8;1,8;1,1"
             bw="12.5GBps" lat="0.5us" sharing_policy="SPLITDUPLEX"
             loopback_bw="25GBps" loopback_lat="0.2us"/>
  </zone>
</platform>
