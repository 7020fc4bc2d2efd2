<?xml version="1.0" encoding="utf-8"?>
<testsuites name="stochcheck" time="264.780" tests="167" failures="0" errors="0">
  <testsuite name="stochcheck.tweedie" tests="43" failures="0" errors="0" skipped="0" time="142.796" timestamp="2027-01-02T19:03:11">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="878711751452535" />
    </properties>
    <testcase classname="stochcheck.tweedie" name="tweedie.params" time="0.698" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean_var" time="0.693" />
    <testcase classname="stochcheck.tweedie" name="tweedie.p0" time="0.505" />
    <testcase classname="stochcheck.tweedie" name="tweedie.logpdf" time="2.388" />
    <testcase classname="stochcheck.tweedie" name="tweedie.cdf" time="2.737" />
    <testcase classname="stochcheck.tweedie" name="tweedie.sf" time="2.536" />
    <testcase classname="stochcheck.tweedie" name="tweedie.ppf" time="1.000" />
    <testcase classname="stochcheck.tweedie" name="tweedie.endpoints" time="0.556" />
    <testcase classname="stochcheck.tweedie" name="tweedie.arguments_unchanged" time="0.187" />
    <testcase classname="stochcheck.tweedie" name="tweedie.batches" time="0.058" />
    <testcase classname="stochcheck.tweedie" name="tweedie.many_points" time="0.044" />
    <testcase classname="stochcheck.tweedie" name="tweedie.successive_calls" time="0.096" />
    <testcase classname="stochcheck.tweedie" name="tweedie.own_answers" time="0.016" />
    <testcase classname="stochcheck.tweedie" name="tweedie.shape" time="0.160" />
    <testcase classname="stochcheck.tweedie" name="tweedie.reproducible" time="0.562" />
    <testcase classname="stochcheck.tweedie" name="tweedie.complement" time="0.547" />
    <testcase classname="stochcheck.tweedie" name="tweedie.round_trip" time="0.274" />
    <testcase classname="stochcheck.tweedie" name="tweedie.integral" time="0.520" />
    <testcase classname="stochcheck.tweedie" name="tweedie.scaling" time="0.732" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row" time="1.077" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean" time="15.676" />
    <testcase classname="stochcheck.tweedie" name="tweedie.variance" time="10.895" />
    <testcase classname="stochcheck.tweedie" name="tweedie.zero_mass" time="2.872" />
    <testcase classname="stochcheck.tweedie" name="tweedie.distribution" time="15.871" />
    <testcase classname="stochcheck.tweedie" name="tweedie.convolution" time="0.920" />
    <testcase classname="stochcheck.tweedie" name="tweedie.independence" time="1.278" />
    <testcase classname="stochcheck.tweedie" name="tweedie.small_calls" time="3.497" />
    <testcase classname="stochcheck.tweedie" name="tweedie.large_calls" time="1.466" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_draws" time="6.683" />
    <testcase classname="stochcheck.tweedie" name="tweedie.params_accuracy" time="0.537" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean_var_accuracy" time="0.604" />
    <testcase classname="stochcheck.tweedie" name="tweedie.p0_accuracy" time="0.571" />
    <testcase classname="stochcheck.tweedie" name="tweedie.logpdf_accuracy" time="2.600" />
    <testcase classname="stochcheck.tweedie" name="tweedie.cdf_accuracy" time="3.034" />
    <testcase classname="stochcheck.tweedie" name="tweedie.sf_accuracy" time="3.079" />
    <testcase classname="stochcheck.tweedie" name="tweedie.ppf_accuracy" time="1.050" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_few" time="0.231" />
    <testcase classname="stochcheck.tweedie" name="tweedie.far_tails" time="1.310" />
    <testcase classname="stochcheck.tweedie" name="tweedie.extreme" time="2.071" />
    <testcase classname="stochcheck.tweedie" name="tweedie.input_forms" time="0.265" />
    <testcase classname="stochcheck.tweedie" name="tweedie.invalid" time="0.058" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_draws_few" time="50.144" />
    <testcase classname="stochcheck.tweedie" name="tweedie.extreme_draws" time="2.698" />
  </testsuite>
  <testsuite name="stochcheck.gem" tests="15" failures="0" errors="0" skipped="0" time="58.362" timestamp="2027-01-02T19:03:11">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="878711751452535" />
    </properties>
    <testcase classname="stochcheck.gem" name="gem.truncated" time="0.124" />
    <testcase classname="stochcheck.gem" name="gem.shape" time="0.176" />
    <testcase classname="stochcheck.gem" name="gem.reproducible" time="0.482" />
    <testcase classname="stochcheck.gem" name="gem.own_answers" time="0.008" />
    <testcase classname="stochcheck.gem" name="gem.first_weight" time="3.879" />
    <testcase classname="stochcheck.gem" name="gem.second_weight" time="1.718" />
    <testcase classname="stochcheck.gem" name="gem.later_weight" time="2.701" />
    <testcase classname="stochcheck.gem" name="gem.fractions" time="20.801" />
    <testcase classname="stochcheck.gem" name="gem.independent_fractions" time="5.192" />
    <testcase classname="stochcheck.gem" name="gem.remainder" time="3.221" />
    <testcase classname="stochcheck.gem" name="gem.independence" time="4.206" />
    <testcase classname="stochcheck.gem" name="gem.small_calls" time="3.809" />
    <testcase classname="stochcheck.gem" name="gem.large_calls" time="7.553" />
    <testcase classname="stochcheck.gem" name="gem.invalid" time="0.007" />
    <testcase classname="stochcheck.gem" name="gem.extreme" time="4.485" />
  </testsuite>
  <testsuite name="stochcheck.crp" tests="21" failures="0" errors="0" skipped="0" time="74.502" timestamp="2027-01-02T19:03:11">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="878711751452535" />
    </properties>
    <testcase classname="stochcheck.crp" name="crp.labels" time="0.166" />
    <testcase classname="stochcheck.crp" name="crp.reproducible" time="0.212" />
    <testcase classname="stochcheck.crp" name="crp.logpmf" time="0.568" />
    <testcase classname="stochcheck.crp" name="crp.expected_tables" time="0.280" />
    <testcase classname="stochcheck.crp" name="crp.successive_calls" time="0.187" />
    <testcase classname="stochcheck.crp" name="crp.own_answers" time="0.004" />
    <testcase classname="stochcheck.crp" name="crp.arguments_unchanged" time="0.175" />
    <testcase classname="stochcheck.crp" name="crp.mean_tables" time="12.506" />
    <testcase classname="stochcheck.crp" name="crp.concentration" time="12.734" />
    <testcase classname="stochcheck.crp" name="crp.table_count" time="9.426" />
    <testcase classname="stochcheck.crp" name="crp.ewens" time="10.751" />
    <testcase classname="stochcheck.crp" name="crp.exchangeability" time="7.022" />
    <testcase classname="stochcheck.crp" name="crp.seating" time="11.410" />
    <testcase classname="stochcheck.crp" name="crp.independence" time="3.707" />
    <testcase classname="stochcheck.crp" name="crp.logpmf_accuracy" time="0.515" />
    <testcase classname="stochcheck.crp" name="crp.expected_tables_accuracy" time="0.321" />
    <testcase classname="stochcheck.crp" name="crp.extreme_logpmf" time="0.479" />
    <testcase classname="stochcheck.crp" name="crp.extreme_expected_tables" time="0.483" />
    <testcase classname="stochcheck.crp" name="crp.input_forms" time="0.273" />
    <testcase classname="stochcheck.crp" name="crp.invalid" time="0.005" />
    <testcase classname="stochcheck.crp" name="crp.extreme_draws" time="3.278" />
  </testsuite>
  <testsuite name="stochcheck.dp" tests="12" failures="0" errors="0" skipped="0" time="54.058" timestamp="2027-01-02T19:03:11">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="878711751452535" />
    </properties>
    <testcase classname="stochcheck.dp" name="dp.shape" time="0.567" />
    <testcase classname="stochcheck.dp" name="dp.equal_atoms" time="0.035" />
    <testcase classname="stochcheck.dp" name="dp.own_answers" time="0.007" />
    <testcase classname="stochcheck.dp" name="dp.reproducible" time="0.528" />
    <testcase classname="stochcheck.dp" name="dp.weights" time="15.532" />
    <testcase classname="stochcheck.dp" name="dp.atoms" time="3.765" />
    <testcase classname="stochcheck.dp" name="dp.atoms_independent" time="4.154" />
    <testcase classname="stochcheck.dp" name="dp.set_mass" time="5.864" />
    <testcase classname="stochcheck.dp" name="dp.ties" time="4.770" />
    <testcase classname="stochcheck.dp" name="dp.independence" time="3.374" />
    <testcase classname="stochcheck.dp" name="dp.invalid" time="0.007" />
    <testcase classname="stochcheck.dp" name="dp.extreme" time="15.455" />
  </testsuite>
  <testsuite name="stochcheck.gp" tests="38" failures="0" errors="0" skipped="0" time="82.621" timestamp="2027-01-02T19:03:11">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="878711751452535" />
    </properties>
    <testcase classname="stochcheck.gp" name="gp.rbf_kernel" time="0.879" />
    <testcase classname="stochcheck.gp" name="gp.matern12_kernel" time="0.872" />
    <testcase classname="stochcheck.gp" name="gp.matern32_kernel" time="0.883" />
    <testcase classname="stochcheck.gp" name="gp.matern52_kernel" time="0.892" />
    <testcase classname="stochcheck.gp" name="gp.posterior" time="2.044" />
    <testcase classname="stochcheck.gp" name="gp.log_marginal_likelihood" time="1.002" />
    <testcase classname="stochcheck.gp" name="gp.arguments_unchanged" time="0.233" />
    <testcase classname="stochcheck.gp" name="gp.valid_covariance" time="0.240" />
    <testcase classname="stochcheck.gp" name="gp.shrinks_and_reverts" time="0.359" />
    <testcase classname="stochcheck.gp" name="gp.order" time="0.311" />
    <testcase classname="stochcheck.gp" name="gp.linearity" time="0.524" />
    <testcase classname="stochcheck.gp" name="gp.shift" time="0.545" />
    <testcase classname="stochcheck.gp" name="gp.successive_calls" time="0.156" />
    <testcase classname="stochcheck.gp" name="gp.own_answers" time="0.023" />
    <testcase classname="stochcheck.gp" name="gp.prior_shape" time="0.371" />
    <testcase classname="stochcheck.gp" name="gp.prior_reproducible" time="1.000" />
    <testcase classname="stochcheck.gp" name="gp.posterior_shape" time="0.455" />
    <testcase classname="stochcheck.gp" name="gp.posterior_reproducible" time="1.200" />
    <testcase classname="stochcheck.gp" name="gp.prior_variance" time="6.142" />
    <testcase classname="stochcheck.gp" name="gp.prior_distribution" time="5.932" />
    <testcase classname="stochcheck.gp" name="gp.prior_independence" time="2.209" />
    <testcase classname="stochcheck.gp" name="gp.prior_small_calls" time="5.858" />
    <testcase classname="stochcheck.gp" name="gp.prior_large_calls" time="4.447" />
    <testcase classname="stochcheck.gp" name="gp.posterior_variance" time="7.297" />
    <testcase classname="stochcheck.gp" name="gp.posterior_distribution" time="6.441" />
    <testcase classname="stochcheck.gp" name="gp.posterior_independence" time="2.654" />
    <testcase classname="stochcheck.gp" name="gp.posterior_small_calls" time="8.384" />
    <testcase classname="stochcheck.gp" name="gp.posterior_large_calls" time="7.063" />
    <testcase classname="stochcheck.gp" name="gp.rbf_kernel_accuracy" time="1.034" />
    <testcase classname="stochcheck.gp" name="gp.matern12_kernel_accuracy" time="1.031" />
    <testcase classname="stochcheck.gp" name="gp.matern32_kernel_accuracy" time="1.023" />
    <testcase classname="stochcheck.gp" name="gp.matern52_kernel_accuracy" time="1.043" />
    <testcase classname="stochcheck.gp" name="gp.posterior_accuracy" time="2.851" />
    <testcase classname="stochcheck.gp" name="gp.log_marginal_likelihood_accuracy" time="0.755" />
    <testcase classname="stochcheck.gp" name="gp.extreme" time="3.675" />
    <testcase classname="stochcheck.gp" name="gp.input_forms" time="0.121" />
    <testcase classname="stochcheck.gp" name="gp.invalid" time="0.032" />
    <testcase classname="stochcheck.gp" name="gp.extreme_draws" time="2.640" />
  </testsuite>
  <testsuite name="stochcheck.mixture" tests="38" failures="0" errors="0" skipped="0" time="107.982" timestamp="2027-01-02T19:03:11">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="878711751452535" />
    </properties>
    <testcase classname="stochcheck.mixture" name="mixture.log_density" time="2.612" />
    <testcase classname="stochcheck.mixture" name="mixture.posterior" time="2.045" />
    <testcase classname="stochcheck.mixture" name="mixture.shape" time="0.153" />
    <testcase classname="stochcheck.mixture" name="mixture.reproducible" time="0.652" />
    <testcase classname="stochcheck.mixture" name="mixture.object_scores" time="0.894" />
    <testcase classname="stochcheck.mixture" name="mixture.object_batches" time="0.333" />
    <testcase classname="stochcheck.mixture" name="mixture.object_enumerator" time="1.034" />
    <testcase classname="stochcheck.mixture" name="mixture.object_update" time="0.757" />
    <testcase classname="stochcheck.mixture" name="mixture.object_engine" time="0.516" />
    <testcase classname="stochcheck.mixture" name="mixture.object_combine" time="1.356" />
    <testcase classname="stochcheck.mixture" name="mixture.object_keys" time="1.502" />
    <testcase classname="stochcheck.mixture" name="mixture.object_weights" time="0.484" />
    <testcase classname="stochcheck.mixture" name="mixture.object_initialize" time="0.892" />
    <testcase classname="stochcheck.mixture" name="mixture.em_step" time="2.606" />
    <testcase classname="stochcheck.mixture" name="mixture.monotone" time="1.645" />
    <testcase classname="stochcheck.mixture" name="mixture.order" time="0.369" />
    <testcase classname="stochcheck.mixture" name="mixture.equivariance" time="0.668" />
    <testcase classname="stochcheck.mixture" name="mixture.repeated_rows" time="0.336" />
    <testcase classname="stochcheck.mixture" name="mixture.many_rows" time="0.074" />
    <testcase classname="stochcheck.mixture" name="mixture.successive_calls" time="0.092" />
    <testcase classname="stochcheck.mixture" name="mixture.own_answers" time="0.011" />
    <testcase classname="stochcheck.mixture" name="mixture.arguments_unchanged" time="0.260" />
    <testcase classname="stochcheck.mixture" name="mixture.families" time="19.211" />
    <testcase classname="stochcheck.mixture" name="mixture.distribution" time="15.254" />
    <testcase classname="stochcheck.mixture" name="mixture.shares" time="12.315" />
    <testcase classname="stochcheck.mixture" name="mixture.independence" time="3.611" />
    <testcase classname="stochcheck.mixture" name="mixture.small_calls" time="13.715" />
    <testcase classname="stochcheck.mixture" name="mixture.large_calls" time="7.190" />
    <testcase classname="stochcheck.mixture" name="mixture.object_draws" time="1.983" />
    <testcase classname="stochcheck.mixture" name="mixture.log_density_accuracy" time="2.506" />
    <testcase classname="stochcheck.mixture" name="mixture.posterior_accuracy" time="1.077" />
    <testcase classname="stochcheck.mixture" name="mixture.object_scores_accuracy" time="0.693" />
    <testcase classname="stochcheck.mixture" name="mixture.em_step_accuracy" time="2.501" />
    <testcase classname="stochcheck.mixture" name="mixture.extreme" time="3.869" />
    <testcase classname="stochcheck.mixture" name="mixture.input_forms" time="0.623" />
    <testcase classname="stochcheck.mixture" name="mixture.unsupported_rows" time="0.672" />
    <testcase classname="stochcheck.mixture" name="mixture.invalid" time="0.058" />
    <testcase classname="stochcheck.mixture" name="mixture.extreme_draws" time="3.413" />
  </testsuite>
</testsuites>
