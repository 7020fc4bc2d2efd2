<?xml version="1.0" encoding="utf-8"?>
<testsuites name="stochcheck" time="54.290" tests="173" failures="0" errors="0">
  <testsuite name="stochcheck.tweedie" tests="44" failures="0" errors="0" skipped="0" time="18.952" timestamp="2027-01-04T21:06:10">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="6094675539644043" />
    </properties>
    <testcase classname="stochcheck.tweedie" name="tweedie.shape" time="0.037" />
    <testcase classname="stochcheck.tweedie" name="tweedie.reproducible" time="0.089" />
    <testcase classname="stochcheck.tweedie" name="tweedie.params" time="0.072" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean_var" time="0.062" />
    <testcase classname="stochcheck.tweedie" name="tweedie.p0" time="0.068" />
    <testcase classname="stochcheck.tweedie" name="tweedie.logpdf" time="0.486" />
    <testcase classname="stochcheck.tweedie" name="tweedie.cdf" time="0.517" />
    <testcase classname="stochcheck.tweedie" name="tweedie.sf" time="0.496" />
    <testcase classname="stochcheck.tweedie" name="tweedie.ppf" time="0.228" />
    <testcase classname="stochcheck.tweedie" name="tweedie.endpoints" time="0.107" />
    <testcase classname="stochcheck.tweedie" name="tweedie.batches" time="0.785" />
    <testcase classname="stochcheck.tweedie" name="tweedie.many_points" time="0.184" />
    <testcase classname="stochcheck.tweedie" name="tweedie.successive_calls" time="0.596" />
    <testcase classname="stochcheck.tweedie" name="tweedie.own_answers" time="0.012" />
    <testcase classname="stochcheck.tweedie" name="tweedie.arguments_unchanged" time="0.137" />
    <testcase classname="stochcheck.tweedie" name="tweedie.complement" time="0.127" />
    <testcase classname="stochcheck.tweedie" name="tweedie.round_trip" time="0.084" />
    <testcase classname="stochcheck.tweedie" name="tweedie.integral" time="0.114" />
    <testcase classname="stochcheck.tweedie" name="tweedie.scaling" time="0.163" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row" time="1.834" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean" time="1.985" />
    <testcase classname="stochcheck.tweedie" name="tweedie.variance" time="0.288" />
    <testcase classname="stochcheck.tweedie" name="tweedie.zero_mass" time="0.115" />
    <testcase classname="stochcheck.tweedie" name="tweedie.distribution" time="2.585" />
    <testcase classname="stochcheck.tweedie" name="tweedie.convolution" time="0.304" />
    <testcase classname="stochcheck.tweedie" name="tweedie.independence" time="0.646" />
    <testcase classname="stochcheck.tweedie" name="tweedie.small_calls" time="0.977" />
    <testcase classname="stochcheck.tweedie" name="tweedie.large_calls" time="0.441" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_draws" time="0.791" />
    <testcase classname="stochcheck.tweedie" name="tweedie.params_accuracy" time="0.069" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean_var_accuracy" time="0.071" />
    <testcase classname="stochcheck.tweedie" name="tweedie.p0_accuracy" time="0.054" />
    <testcase classname="stochcheck.tweedie" name="tweedie.logpdf_accuracy" time="0.454" />
    <testcase classname="stochcheck.tweedie" name="tweedie.cdf_accuracy" time="0.571" />
    <testcase classname="stochcheck.tweedie" name="tweedie.sf_accuracy" time="0.520" />
    <testcase classname="stochcheck.tweedie" name="tweedie.ppf_accuracy" time="0.234" />
    <testcase classname="stochcheck.tweedie" name="tweedie.far_tails" time="0.329" />
    <testcase classname="stochcheck.tweedie" name="tweedie.below_zero" time="0.135" />
    <testcase classname="stochcheck.tweedie" name="tweedie.extreme" time="0.364" />
    <testcase classname="stochcheck.tweedie" name="tweedie.input_forms" time="0.134" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_few" time="0.226" />
    <testcase classname="stochcheck.tweedie" name="tweedie.invalid" time="0.042" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_draws_few" time="1.095" />
    <testcase classname="stochcheck.tweedie" name="tweedie.extreme_draws" time="0.324" />
  </testsuite>
  <testsuite name="stochcheck.gem" tests="15" failures="0" errors="0" skipped="0" time="5.390" timestamp="2027-01-04T21:06:10">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="6094675539644043" />
    </properties>
    <testcase classname="stochcheck.gem" name="gem.truncated" time="0.028" />
    <testcase classname="stochcheck.gem" name="gem.shape" time="0.033" />
    <testcase classname="stochcheck.gem" name="gem.reproducible" time="0.105" />
    <testcase classname="stochcheck.gem" name="gem.own_answers" time="0.006" />
    <testcase classname="stochcheck.gem" name="gem.first_weight" time="1.033" />
    <testcase classname="stochcheck.gem" name="gem.second_weight" time="0.299" />
    <testcase classname="stochcheck.gem" name="gem.later_weight" time="0.339" />
    <testcase classname="stochcheck.gem" name="gem.fractions" time="0.765" />
    <testcase classname="stochcheck.gem" name="gem.independent_fractions" time="0.464" />
    <testcase classname="stochcheck.gem" name="gem.remainder" time="0.285" />
    <testcase classname="stochcheck.gem" name="gem.independence" time="0.513" />
    <testcase classname="stochcheck.gem" name="gem.small_calls" time="0.750" />
    <testcase classname="stochcheck.gem" name="gem.large_calls" time="0.359" />
    <testcase classname="stochcheck.gem" name="gem.invalid" time="0.009" />
    <testcase classname="stochcheck.gem" name="gem.extreme" time="0.402" />
  </testsuite>
  <testsuite name="stochcheck.crp" tests="21" failures="0" errors="0" skipped="0" time="5.417" timestamp="2027-01-04T21:06:10">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="6094675539644043" />
    </properties>
    <testcase classname="stochcheck.crp" name="crp.labels" time="0.041" />
    <testcase classname="stochcheck.crp" name="crp.reproducible" time="0.038" />
    <testcase classname="stochcheck.crp" name="crp.logpmf" time="0.250" />
    <testcase classname="stochcheck.crp" name="crp.expected_tables" time="0.035" />
    <testcase classname="stochcheck.crp" name="crp.successive_calls" time="0.049" />
    <testcase classname="stochcheck.crp" name="crp.own_answers" time="0.007" />
    <testcase classname="stochcheck.crp" name="crp.arguments_unchanged" time="0.044" />
    <testcase classname="stochcheck.crp" name="crp.mean_tables" time="1.492" />
    <testcase classname="stochcheck.crp" name="crp.concentration" time="0.535" />
    <testcase classname="stochcheck.crp" name="crp.table_count" time="0.433" />
    <testcase classname="stochcheck.crp" name="crp.ewens" time="0.486" />
    <testcase classname="stochcheck.crp" name="crp.exchangeability" time="0.367" />
    <testcase classname="stochcheck.crp" name="crp.seating" time="0.723" />
    <testcase classname="stochcheck.crp" name="crp.independence" time="0.080" />
    <testcase classname="stochcheck.crp" name="crp.logpmf_accuracy" time="0.221" />
    <testcase classname="stochcheck.crp" name="crp.expected_tables_accuracy" time="0.037" />
    <testcase classname="stochcheck.crp" name="crp.extreme_logpmf" time="0.198" />
    <testcase classname="stochcheck.crp" name="crp.extreme_expected_tables" time="0.067" />
    <testcase classname="stochcheck.crp" name="crp.input_forms" time="0.042" />
    <testcase classname="stochcheck.crp" name="crp.invalid" time="0.010" />
    <testcase classname="stochcheck.crp" name="crp.extreme_draws" time="0.262" />
  </testsuite>
  <testsuite name="stochcheck.dp" tests="12" failures="0" errors="0" skipped="0" time="3.719" timestamp="2027-01-04T21:06:10">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="6094675539644043" />
    </properties>
    <testcase classname="stochcheck.dp" name="dp.shape" time="0.134" />
    <testcase classname="stochcheck.dp" name="dp.equal_atoms" time="0.021" />
    <testcase classname="stochcheck.dp" name="dp.own_answers" time="0.005" />
    <testcase classname="stochcheck.dp" name="dp.reproducible" time="0.079" />
    <testcase classname="stochcheck.dp" name="dp.weights" time="1.097" />
    <testcase classname="stochcheck.dp" name="dp.atoms" time="0.329" />
    <testcase classname="stochcheck.dp" name="dp.atoms_independent" time="0.262" />
    <testcase classname="stochcheck.dp" name="dp.set_mass" time="0.529" />
    <testcase classname="stochcheck.dp" name="dp.ties" time="0.132" />
    <testcase classname="stochcheck.dp" name="dp.independence" time="0.328" />
    <testcase classname="stochcheck.dp" name="dp.invalid" time="0.008" />
    <testcase classname="stochcheck.dp" name="dp.extreme" time="0.795" />
  </testsuite>
  <testsuite name="stochcheck.gp" tests="38" failures="0" errors="0" skipped="0" time="38.299" timestamp="2027-01-04T21:06:10">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="6094675539644043" />
    </properties>
    <testcase classname="stochcheck.gp" name="gp.rbf_kernel" time="0.419" />
    <testcase classname="stochcheck.gp" name="gp.matern12_kernel" time="0.360" />
    <testcase classname="stochcheck.gp" name="gp.matern32_kernel" time="0.377" />
    <testcase classname="stochcheck.gp" name="gp.matern52_kernel" time="0.347" />
    <testcase classname="stochcheck.gp" name="gp.posterior" time="4.854" />
    <testcase classname="stochcheck.gp" name="gp.log_marginal_likelihood" time="2.455" />
    <testcase classname="stochcheck.gp" name="gp.arguments_unchanged" time="0.352" />
    <testcase classname="stochcheck.gp" name="gp.valid_covariance" time="0.132" />
    <testcase classname="stochcheck.gp" name="gp.shrinks_and_reverts" time="0.190" />
    <testcase classname="stochcheck.gp" name="gp.order" time="0.120" />
    <testcase classname="stochcheck.gp" name="gp.linearity" time="0.210" />
    <testcase classname="stochcheck.gp" name="gp.shift" time="0.214" />
    <testcase classname="stochcheck.gp" name="gp.successive_calls" time="0.850" />
    <testcase classname="stochcheck.gp" name="gp.own_answers" time="0.016" />
    <testcase classname="stochcheck.gp" name="gp.prior_shape" time="0.129" />
    <testcase classname="stochcheck.gp" name="gp.prior_reproducible" time="0.408" />
    <testcase classname="stochcheck.gp" name="gp.posterior_shape" time="0.209" />
    <testcase classname="stochcheck.gp" name="gp.posterior_reproducible" time="0.695" />
    <testcase classname="stochcheck.gp" name="gp.prior_variance" time="2.426" />
    <testcase classname="stochcheck.gp" name="gp.prior_distribution" time="1.131" />
    <testcase classname="stochcheck.gp" name="gp.prior_independence" time="0.432" />
    <testcase classname="stochcheck.gp" name="gp.prior_small_calls" time="1.168" />
    <testcase classname="stochcheck.gp" name="gp.prior_large_calls" time="0.298" />
    <testcase classname="stochcheck.gp" name="gp.posterior_variance" time="6.799" />
    <testcase classname="stochcheck.gp" name="gp.posterior_distribution" time="1.401" />
    <testcase classname="stochcheck.gp" name="gp.posterior_independence" time="0.586" />
    <testcase classname="stochcheck.gp" name="gp.posterior_small_calls" time="1.555" />
    <testcase classname="stochcheck.gp" name="gp.posterior_large_calls" time="0.261" />
    <testcase classname="stochcheck.gp" name="gp.rbf_kernel_accuracy" time="0.337" />
    <testcase classname="stochcheck.gp" name="gp.matern12_kernel_accuracy" time="0.337" />
    <testcase classname="stochcheck.gp" name="gp.matern32_kernel_accuracy" time="0.339" />
    <testcase classname="stochcheck.gp" name="gp.matern52_kernel_accuracy" time="0.343" />
    <testcase classname="stochcheck.gp" name="gp.posterior_accuracy" time="4.980" />
    <testcase classname="stochcheck.gp" name="gp.log_marginal_likelihood_accuracy" time="2.413" />
    <testcase classname="stochcheck.gp" name="gp.extreme" time="0.478" />
    <testcase classname="stochcheck.gp" name="gp.input_forms" time="0.162" />
    <testcase classname="stochcheck.gp" name="gp.invalid" time="0.044" />
    <testcase classname="stochcheck.gp" name="gp.extreme_draws" time="0.472" />
  </testsuite>
  <testsuite name="stochcheck.mixture" tests="43" failures="0" errors="0" skipped="0" time="29.446" timestamp="2027-01-04T21:06:10">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="6094675539644043" />
    </properties>
    <testcase classname="stochcheck.mixture" name="mixture.log_density" time="1.976" />
    <testcase classname="stochcheck.mixture" name="mixture.posterior" time="1.697" />
    <testcase classname="stochcheck.mixture" name="mixture.edge_of_support" time="0.120" />
    <testcase classname="stochcheck.mixture" name="mixture.shape" time="0.105" />
    <testcase classname="stochcheck.mixture" name="mixture.reproducible" time="0.248" />
    <testcase classname="stochcheck.mixture" name="mixture.object_scores" time="0.751" />
    <testcase classname="stochcheck.mixture" name="mixture.object_batches" time="0.131" />
    <testcase classname="stochcheck.mixture" name="mixture.object_enumerator" time="0.401" />
    <testcase classname="stochcheck.mixture" name="mixture.em_step" time="2.336" />
    <testcase classname="stochcheck.mixture" name="mixture.monotone" time="0.707" />
    <testcase classname="stochcheck.mixture" name="mixture.em_gains" time="0.857" />
    <testcase classname="stochcheck.mixture" name="mixture.object_update" time="0.393" />
    <testcase classname="stochcheck.mixture" name="mixture.object_estimate" time="0.600" />
    <testcase classname="stochcheck.mixture" name="mixture.object_gains" time="0.201" />
    <testcase classname="stochcheck.mixture" name="mixture.object_engine" time="0.210" />
    <testcase classname="stochcheck.mixture" name="mixture.object_combine" time="0.508" />
    <testcase classname="stochcheck.mixture" name="mixture.object_keys" time="0.336" />
    <testcase classname="stochcheck.mixture" name="mixture.object_weights" time="0.255" />
    <testcase classname="stochcheck.mixture" name="mixture.object_initialize" time="0.118" />
    <testcase classname="stochcheck.mixture" name="mixture.order" time="0.154" />
    <testcase classname="stochcheck.mixture" name="mixture.equivariance" time="0.094" />
    <testcase classname="stochcheck.mixture" name="mixture.repeated_rows" time="0.433" />
    <testcase classname="stochcheck.mixture" name="mixture.many_rows" time="0.049" />
    <testcase classname="stochcheck.mixture" name="mixture.successive_calls" time="0.435" />
    <testcase classname="stochcheck.mixture" name="mixture.own_answers" time="0.008" />
    <testcase classname="stochcheck.mixture" name="mixture.arguments_unchanged" time="0.124" />
    <testcase classname="stochcheck.mixture" name="mixture.families" time="1.139" />
    <testcase classname="stochcheck.mixture" name="mixture.distribution" time="1.209" />
    <testcase classname="stochcheck.mixture" name="mixture.one_family" time="1.635" />
    <testcase classname="stochcheck.mixture" name="mixture.shares" time="0.689" />
    <testcase classname="stochcheck.mixture" name="mixture.independence" time="1.089" />
    <testcase classname="stochcheck.mixture" name="mixture.small_calls" time="1.318" />
    <testcase classname="stochcheck.mixture" name="mixture.large_calls" time="0.461" />
    <testcase classname="stochcheck.mixture" name="mixture.object_draws" time="0.732" />
    <testcase classname="stochcheck.mixture" name="mixture.log_density_accuracy" time="1.641" />
    <testcase classname="stochcheck.mixture" name="mixture.posterior_accuracy" time="1.004" />
    <testcase classname="stochcheck.mixture" name="mixture.object_scores_accuracy" time="0.377" />
    <testcase classname="stochcheck.mixture" name="mixture.em_step_accuracy" time="2.773" />
    <testcase classname="stochcheck.mixture" name="mixture.extreme" time="1.067" />
    <testcase classname="stochcheck.mixture" name="mixture.input_forms" time="0.117" />
    <testcase classname="stochcheck.mixture" name="mixture.unsupported_rows" time="0.267" />
    <testcase classname="stochcheck.mixture" name="mixture.invalid" time="0.047" />
    <testcase classname="stochcheck.mixture" name="mixture.extreme_draws" time="0.634" />
  </testsuite>
</testsuites>
