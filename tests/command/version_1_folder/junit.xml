<?xml version="1.0" encoding="utf-8"?>
<testsuites name="stochcheck" time="0.620" tests="1" failures="0" errors="0">
  <testsuite name="stochcheck.tweedie" tests="1" failures="0" errors="0" skipped="0" time="0.092" timestamp="2027-01-04T12:30:47">
    <properties>
      <property name="subject" value="atoms.py" />
      <property name="level" value="core" />
      <property name="profile" value="quick" />
      <property name="seed" value="1" />
    </properties>
    <testcase classname="stochcheck.tweedie" name="tweedie.p0" time="0.092" />
  </testsuite>
</testsuites>
