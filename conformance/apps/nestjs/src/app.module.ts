import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { JwtAuthGuard } from '@auth';
import { AdminModule } from '@app/admin/admin.module';
import { AuthModule } from '@app/auth/auth.module';
import { HealthController } from './health.controller';
import { ProjectsModule } from './projects/projects.module';

@Module({
  imports: [AuthModule, AdminModule, ProjectsModule],
  controllers: [HealthController],
  providers: [{ provide: APP_GUARD, useClass: JwtAuthGuard }],
})
export class AppModule {}
