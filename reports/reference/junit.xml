<?xml version="1.0" encoding="utf-8"?>
<testsuites name="stochcheck" time="163.540" tests="167" failures="1" errors="0">
  <testsuite name="stochcheck.tweedie" tests="43" failures="1" errors="0" skipped="0" time="98.019" timestamp="2027-01-02T15:47:13">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="4902657914183180" />
    </properties>
    <testcase classname="stochcheck.tweedie" name="tweedie.params" time="0.461" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean_var" time="0.374" />
    <testcase classname="stochcheck.tweedie" name="tweedie.p0" time="0.308" />
    <testcase classname="stochcheck.tweedie" name="tweedie.logpdf" time="1.617" />
    <testcase classname="stochcheck.tweedie" name="tweedie.cdf" time="1.809" />
    <testcase classname="stochcheck.tweedie" name="tweedie.sf" time="1.560" />
    <testcase classname="stochcheck.tweedie" name="tweedie.ppf" time="0.550" />
    <testcase classname="stochcheck.tweedie" name="tweedie.endpoints" time="0.167" />
    <testcase classname="stochcheck.tweedie" name="tweedie.arguments_unchanged" time="0.105" />
    <testcase classname="stochcheck.tweedie" name="tweedie.batches" time="0.036" />
    <testcase classname="stochcheck.tweedie" name="tweedie.many_points" time="0.026" />
    <testcase classname="stochcheck.tweedie" name="tweedie.successive_calls" time="0.035" />
    <testcase classname="stochcheck.tweedie" name="tweedie.own_answers" time="0.008" />
    <testcase classname="stochcheck.tweedie" name="tweedie.shape" time="0.135" />
    <testcase classname="stochcheck.tweedie" name="tweedie.reproducible" time="0.237" />
    <testcase classname="stochcheck.tweedie" name="tweedie.complement" time="0.299" />
    <testcase classname="stochcheck.tweedie" name="tweedie.round_trip" time="0.201" />
    <testcase classname="stochcheck.tweedie" name="tweedie.integral" time="0.247" />
    <testcase classname="stochcheck.tweedie" name="tweedie.scaling" time="0.339" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row" time="1.427" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean" time="15.207" />
    <testcase classname="stochcheck.tweedie" name="tweedie.variance" time="9.851" />
    <testcase classname="stochcheck.tweedie" name="tweedie.zero_mass" time="2.175" />
    <testcase classname="stochcheck.tweedie" name="tweedie.distribution" time="10.139" />
    <testcase classname="stochcheck.tweedie" name="tweedie.convolution" time="0.518" />
    <testcase classname="stochcheck.tweedie" name="tweedie.independence" time="0.812" />
    <testcase classname="stochcheck.tweedie" name="tweedie.small_calls" time="2.367" />
    <testcase classname="stochcheck.tweedie" name="tweedie.large_calls" time="0.978" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_draws" time="2.574" />
    <testcase classname="stochcheck.tweedie" name="tweedie.params_accuracy" time="0.407" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean_var_accuracy" time="0.360" />
    <testcase classname="stochcheck.tweedie" name="tweedie.p0_accuracy" time="0.301" />
    <testcase classname="stochcheck.tweedie" name="tweedie.logpdf_accuracy" time="1.496" />
    <testcase classname="stochcheck.tweedie" name="tweedie.cdf_accuracy" time="1.611" />
    <testcase classname="stochcheck.tweedie" name="tweedie.sf_accuracy" time="1.668">
      <failure type="wrong" message="P(Y &gt; y): expected 0.469842045080359 at y = 1.0, observed 0.469842045359306">  required The survival function is the probability of exceeding y. This holds to 1e-10 of the natural scale, or to the conditioning bound where that is wider.
  case     mu=1, p=1.5, rate=22, phi=0.09090909091
  call     tweedie_sf(y=&lt;27 values: 1.0, ..., 0.14508035&gt;, mu=1.0, phi=0.09090909091, p=1.5)
  quantity P(Y &gt; y)
  expected 0.469842045080359 at y = 1.0
  observed 0.469842045359306
  gap      2.79e-10, where 1e-10 is allowed
  replay   stochcheck replay report.json --only tweedie.sf_accuracy</failure>
    </testcase>
    <testcase classname="stochcheck.tweedie" name="tweedie.ppf_accuracy" time="0.527" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_few" time="0.227" />
    <testcase classname="stochcheck.tweedie" name="tweedie.far_tails" time="0.658" />
    <testcase classname="stochcheck.tweedie" name="tweedie.extreme" time="1.224" />
    <testcase classname="stochcheck.tweedie" name="tweedie.input_forms" time="0.189" />
    <testcase classname="stochcheck.tweedie" name="tweedie.invalid" time="0.029" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_draws_few" time="33.465" />
    <testcase classname="stochcheck.tweedie" name="tweedie.extreme_draws" time="1.295" />
  </testsuite>
  <testsuite name="stochcheck.gem" tests="15" failures="0" errors="0" skipped="0" time="34.635" timestamp="2027-01-02T15:47:13">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="4902657914183180" />
    </properties>
    <testcase classname="stochcheck.gem" name="gem.truncated" time="0.069" />
    <testcase classname="stochcheck.gem" name="gem.shape" time="0.078" />
    <testcase classname="stochcheck.gem" name="gem.reproducible" time="0.249" />
    <testcase classname="stochcheck.gem" name="gem.own_answers" time="0.002" />
    <testcase classname="stochcheck.gem" name="gem.first_weight" time="1.830" />
    <testcase classname="stochcheck.gem" name="gem.second_weight" time="1.684" />
    <testcase classname="stochcheck.gem" name="gem.later_weight" time="2.018" />
    <testcase classname="stochcheck.gem" name="gem.fractions" time="12.384" />
    <testcase classname="stochcheck.gem" name="gem.independent_fractions" time="2.522" />
    <testcase classname="stochcheck.gem" name="gem.remainder" time="2.778" />
    <testcase classname="stochcheck.gem" name="gem.independence" time="2.256" />
    <testcase classname="stochcheck.gem" name="gem.small_calls" time="2.550" />
    <testcase classname="stochcheck.gem" name="gem.large_calls" time="4.369" />
    <testcase classname="stochcheck.gem" name="gem.invalid" time="0.004" />
    <testcase classname="stochcheck.gem" name="gem.extreme" time="1.842" />
  </testsuite>
  <testsuite name="stochcheck.crp" tests="21" failures="0" errors="0" skipped="0" time="38.508" timestamp="2027-01-02T15:47:13">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="4902657914183180" />
    </properties>
    <testcase classname="stochcheck.crp" name="crp.labels" time="0.085" />
    <testcase classname="stochcheck.crp" name="crp.reproducible" time="0.112" />
    <testcase classname="stochcheck.crp" name="crp.logpmf" time="0.301" />
    <testcase classname="stochcheck.crp" name="crp.expected_tables" time="0.161" />
    <testcase classname="stochcheck.crp" name="crp.successive_calls" time="0.084" />
    <testcase classname="stochcheck.crp" name="crp.own_answers" time="0.008" />
    <testcase classname="stochcheck.crp" name="crp.arguments_unchanged" time="0.115" />
    <testcase classname="stochcheck.crp" name="crp.mean_tables" time="4.787" />
    <testcase classname="stochcheck.crp" name="crp.concentration" time="6.036" />
    <testcase classname="stochcheck.crp" name="crp.table_count" time="4.318" />
    <testcase classname="stochcheck.crp" name="crp.ewens" time="5.616" />
    <testcase classname="stochcheck.crp" name="crp.exchangeability" time="3.238" />
    <testcase classname="stochcheck.crp" name="crp.seating" time="6.844" />
    <testcase classname="stochcheck.crp" name="crp.independence" time="4.041" />
    <testcase classname="stochcheck.crp" name="crp.logpmf_accuracy" time="0.280" />
    <testcase classname="stochcheck.crp" name="crp.expected_tables_accuracy" time="0.209" />
    <testcase classname="stochcheck.crp" name="crp.extreme_logpmf" time="0.288" />
    <testcase classname="stochcheck.crp" name="crp.extreme_expected_tables" time="0.239" />
    <testcase classname="stochcheck.crp" name="crp.input_forms" time="0.120" />
    <testcase classname="stochcheck.crp" name="crp.invalid" time="0.004" />
    <testcase classname="stochcheck.crp" name="crp.extreme_draws" time="1.622" />
  </testsuite>
  <testsuite name="stochcheck.dp" tests="12" failures="0" errors="0" skipped="0" time="31.700" timestamp="2027-01-02T15:47:13">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="4902657914183180" />
    </properties>
    <testcase classname="stochcheck.dp" name="dp.shape" time="0.415" />
    <testcase classname="stochcheck.dp" name="dp.equal_atoms" time="0.027" />
    <testcase classname="stochcheck.dp" name="dp.own_answers" time="0.002" />
    <testcase classname="stochcheck.dp" name="dp.reproducible" time="0.236" />
    <testcase classname="stochcheck.dp" name="dp.weights" time="7.005" />
    <testcase classname="stochcheck.dp" name="dp.atoms" time="2.497" />
    <testcase classname="stochcheck.dp" name="dp.atoms_independent" time="3.133" />
    <testcase classname="stochcheck.dp" name="dp.set_mass" time="3.750" />
    <testcase classname="stochcheck.dp" name="dp.ties" time="4.054" />
    <testcase classname="stochcheck.dp" name="dp.independence" time="2.472" />
    <testcase classname="stochcheck.dp" name="dp.invalid" time="0.004" />
    <testcase classname="stochcheck.dp" name="dp.extreme" time="8.105" />
  </testsuite>
  <testsuite name="stochcheck.gp" tests="38" failures="0" errors="0" skipped="0" time="47.264" timestamp="2027-01-02T15:47:13">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="4902657914183180" />
    </properties>
    <testcase classname="stochcheck.gp" name="gp.rbf_kernel" time="0.467" />
    <testcase classname="stochcheck.gp" name="gp.matern12_kernel" time="0.554" />
    <testcase classname="stochcheck.gp" name="gp.matern32_kernel" time="0.489" />
    <testcase classname="stochcheck.gp" name="gp.matern52_kernel" time="0.545" />
    <testcase classname="stochcheck.gp" name="gp.posterior" time="1.287" />
    <testcase classname="stochcheck.gp" name="gp.log_marginal_likelihood" time="0.492" />
    <testcase classname="stochcheck.gp" name="gp.arguments_unchanged" time="0.158" />
    <testcase classname="stochcheck.gp" name="gp.valid_covariance" time="0.139" />
    <testcase classname="stochcheck.gp" name="gp.shrinks_and_reverts" time="0.208" />
    <testcase classname="stochcheck.gp" name="gp.order" time="0.155" />
    <testcase classname="stochcheck.gp" name="gp.linearity" time="0.224" />
    <testcase classname="stochcheck.gp" name="gp.shift" time="0.349" />
    <testcase classname="stochcheck.gp" name="gp.successive_calls" time="0.077" />
    <testcase classname="stochcheck.gp" name="gp.own_answers" time="0.015" />
    <testcase classname="stochcheck.gp" name="gp.prior_shape" time="0.194" />
    <testcase classname="stochcheck.gp" name="gp.prior_reproducible" time="0.568" />
    <testcase classname="stochcheck.gp" name="gp.posterior_shape" time="0.238" />
    <testcase classname="stochcheck.gp" name="gp.posterior_reproducible" time="0.930" />
    <testcase classname="stochcheck.gp" name="gp.prior_variance" time="2.865" />
    <testcase classname="stochcheck.gp" name="gp.prior_distribution" time="4.457" />
    <testcase classname="stochcheck.gp" name="gp.prior_independence" time="1.365" />
    <testcase classname="stochcheck.gp" name="gp.prior_small_calls" time="4.616" />
    <testcase classname="stochcheck.gp" name="gp.prior_large_calls" time="2.668" />
    <testcase classname="stochcheck.gp" name="gp.posterior_variance" time="3.649" />
    <testcase classname="stochcheck.gp" name="gp.posterior_distribution" time="3.629" />
    <testcase classname="stochcheck.gp" name="gp.posterior_independence" time="1.525" />
    <testcase classname="stochcheck.gp" name="gp.posterior_small_calls" time="4.744" />
    <testcase classname="stochcheck.gp" name="gp.posterior_large_calls" time="3.159" />
    <testcase classname="stochcheck.gp" name="gp.rbf_kernel_accuracy" time="0.496" />
    <testcase classname="stochcheck.gp" name="gp.matern12_kernel_accuracy" time="0.521" />
    <testcase classname="stochcheck.gp" name="gp.matern32_kernel_accuracy" time="0.604" />
    <testcase classname="stochcheck.gp" name="gp.matern52_kernel_accuracy" time="0.528" />
    <testcase classname="stochcheck.gp" name="gp.posterior_accuracy" time="1.163" />
    <testcase classname="stochcheck.gp" name="gp.log_marginal_likelihood_accuracy" time="0.557" />
    <testcase classname="stochcheck.gp" name="gp.extreme" time="2.036" />
    <testcase classname="stochcheck.gp" name="gp.input_forms" time="0.108" />
    <testcase classname="stochcheck.gp" name="gp.invalid" time="0.029" />
    <testcase classname="stochcheck.gp" name="gp.extreme_draws" time="1.456" />
  </testsuite>
  <testsuite name="stochcheck.mixture" tests="38" failures="0" errors="0" skipped="0" time="67.275" timestamp="2027-01-02T15:47:13">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="4902657914183180" />
    </properties>
    <testcase classname="stochcheck.mixture" name="mixture.log_density" time="1.633" />
    <testcase classname="stochcheck.mixture" name="mixture.posterior" time="1.113" />
    <testcase classname="stochcheck.mixture" name="mixture.shape" time="0.134" />
    <testcase classname="stochcheck.mixture" name="mixture.reproducible" time="0.397" />
    <testcase classname="stochcheck.mixture" name="mixture.object_scores" time="0.913" />
    <testcase classname="stochcheck.mixture" name="mixture.object_batches" time="0.204" />
    <testcase classname="stochcheck.mixture" name="mixture.object_enumerator" time="0.796" />
    <testcase classname="stochcheck.mixture" name="mixture.object_update" time="0.781" />
    <testcase classname="stochcheck.mixture" name="mixture.object_engine" time="0.396" />
    <testcase classname="stochcheck.mixture" name="mixture.object_combine" time="1.103" />
    <testcase classname="stochcheck.mixture" name="mixture.object_keys" time="0.728" />
    <testcase classname="stochcheck.mixture" name="mixture.object_weights" time="0.471" />
    <testcase classname="stochcheck.mixture" name="mixture.object_initialize" time="1.080" />
    <testcase classname="stochcheck.mixture" name="mixture.em_step" time="2.546" />
    <testcase classname="stochcheck.mixture" name="mixture.monotone" time="1.151" />
    <testcase classname="stochcheck.mixture" name="mixture.order" time="0.359" />
    <testcase classname="stochcheck.mixture" name="mixture.equivariance" time="0.368" />
    <testcase classname="stochcheck.mixture" name="mixture.repeated_rows" time="0.267" />
    <testcase classname="stochcheck.mixture" name="mixture.many_rows" time="0.057" />
    <testcase classname="stochcheck.mixture" name="mixture.successive_calls" time="0.057" />
    <testcase classname="stochcheck.mixture" name="mixture.own_answers" time="0.010" />
    <testcase classname="stochcheck.mixture" name="mixture.arguments_unchanged" time="0.202" />
    <testcase classname="stochcheck.mixture" name="mixture.families" time="8.744" />
    <testcase classname="stochcheck.mixture" name="mixture.distribution" time="7.405" />
    <testcase classname="stochcheck.mixture" name="mixture.shares" time="5.686" />
    <testcase classname="stochcheck.mixture" name="mixture.independence" time="2.363" />
    <testcase classname="stochcheck.mixture" name="mixture.small_calls" time="10.417" />
    <testcase classname="stochcheck.mixture" name="mixture.large_calls" time="3.986" />
    <testcase classname="stochcheck.mixture" name="mixture.object_draws" time="1.538" />
    <testcase classname="stochcheck.mixture" name="mixture.log_density_accuracy" time="1.642" />
    <testcase classname="stochcheck.mixture" name="mixture.posterior_accuracy" time="1.032" />
    <testcase classname="stochcheck.mixture" name="mixture.object_scores_accuracy" time="0.754" />
    <testcase classname="stochcheck.mixture" name="mixture.em_step_accuracy" time="2.485" />
    <testcase classname="stochcheck.mixture" name="mixture.extreme" time="3.058" />
    <testcase classname="stochcheck.mixture" name="mixture.input_forms" time="0.520" />
    <testcase classname="stochcheck.mixture" name="mixture.unsupported_rows" time="0.514" />
    <testcase classname="stochcheck.mixture" name="mixture.invalid" time="0.055" />
    <testcase classname="stochcheck.mixture" name="mixture.extreme_draws" time="2.310" />
  </testsuite>
</testsuites>
